// names.rs: works in a method inside a module.
mod shapes {
    pub struct Grid(pub u64);

    impl Grid {
        #[inline(never)]
        pub fn fill(&mut self) {
            for _ in 0..50_000_000 {
                self.0 = self.0 * self.0 % 1_000_003 + 7;
            }
        }
    }
}

fn main() {
    let mut grid = shapes::Grid(std::env::args().count() as u64);
    grid.fill();
    println!("{}", grid.0);
}
