// names.cpp: works under a function whose full name is long.
#include <map>
#include <string>
#include <vector>

#include "burn.h"

namespace shapes
{
template <typename Table> struct Grid {
    NOINLINE void fill(const Table &table, double seconds)
    {
        burn(seconds + static_cast<double>(table.size()));
        KEEP_FRAME();
    }
};
} // namespace shapes

int main()
{
    std::map<std::string, std::vector<std::string>> table;
    shapes::Grid<decltype(table)>().fill(table, 0.2);
    return 0;
}
