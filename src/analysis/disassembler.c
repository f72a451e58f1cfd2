/* disassembler.c: machine code to text, through Zydis for x86 and Capstone for arm64. */
#include "analysis/disassembler.h"

#include <Zydis/Zydis.h>
#include <capstone/capstone.h>
#include <dlfcn.h>
#include <elf.h>

#include "base/error.h"

#define CAPSTONE "libcapstone.so." G_STRINGIFY(CS_API_MAJOR)

enum {
    ARM64_INSTRUCTION_BYTES = 4
};

struct wl_disassembler {
    ZydisDecoder decoder;
    ZydisFormatter formatter;
    /* Capstone is loaded on first use, as linking it would slow every start. */
    csh capstone;
    __typeof__(cs_disasm) *disassemble;
    __typeof__(cs_free) *free_instructions;
    __typeof__(cs_close) *close;
};

static void set_up_x86(wl_disassembler *self, bool is_64_bit)
{
    ZydisDecoderInit(&self->decoder,
                     is_64_bit ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
                     is_64_bit ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    ZydisFormatterInit(&self->formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&self->formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&self->formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              (ZyanUPointer)ZYDIS_PADDING_DISABLED);
}

static bool set_up_arm64(wl_disassembler *self, GError **error)
{
    void *library = dlopen(CAPSTONE, RTLD_NOW);
    __typeof__(cs_open) *open_capstone = library ? dlsym(library, "cs_open") : NULL;
    if (!open_capstone || open_capstone(CS_ARCH_ARM64, CS_MODE_ARM, &self->capstone) != CS_ERR_OK)
        return wl_fail(error, WL_ERROR_UNSUPPORTED,
                       "cannot disassemble arm64 code without " CAPSTONE "; install Capstone");
    self->disassemble = dlsym(library, "cs_disasm");
    self->free_instructions = dlsym(library, "cs_free");
    self->close = dlsym(library, "cs_close");
    return true;
}

wl_disassembler *wl_disassembler_new(uint16_t elf_machine, GError **error)
{
    g_autoptr(wl_disassembler) self = g_new0(wl_disassembler, 1);
    if (elf_machine == EM_X86_64 || elf_machine == EM_386) {
        set_up_x86(self, elf_machine == EM_X86_64);
    } else if (elf_machine != EM_AARCH64) {
        wl_fail(error, WL_ERROR_UNSUPPORTED,
                "cannot disassemble ELF machine %u, only x86 and arm64; use the source view",
                elf_machine);
        return NULL;
    } else if (!set_up_arm64(self, error)) {
        return NULL;
    }
    return g_steal_pointer(&self);
}

void wl_disassembler_free(wl_disassembler *disassembler)
{
    if (disassembler->close)
        disassembler->close(&disassembler->capstone);
    g_free(disassembler);
}

static void disassemble_x86(wl_disassembler *self, wl_bytes code, uint64_t address,
                            wl_instruction *result)
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    result->size_bytes = 1;
    if (!ZYAN_SUCCESS(
            ZydisDecoderDecodeFull(&self->decoder, code.data, code.size, &decoded, operands)))
        return;
    result->size_bytes = decoded.length;
    ZydisFormatterFormatInstruction(&self->formatter, &decoded, operands,
                                    decoded.operand_count_visible, result->text,
                                    sizeof result->text, address, NULL);
    if (decoded.operand_count_visible == 1 && operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
        operands[0].imm.is_relative)
        result->target = address + decoded.length + operands[0].imm.value.u;
}

static void disassemble_arm64(wl_disassembler *self, wl_bytes code, uint64_t address,
                              wl_instruction *result)
{
    cs_insn *decoded = NULL;
    result->size_bytes = MIN(code.size, ARM64_INSTRUCTION_BYTES);
    if (self->disassemble(self->capstone, code.data, result->size_bytes, address, 1, &decoded) != 1)
        return;
    g_snprintf(result->text, sizeof result->text, "%s %s", decoded->mnemonic, decoded->op_str);
    g_strchomp(result->text);
    if (decoded->id == ARM64_INS_BL || decoded->id == ARM64_INS_B)
        result->target = g_ascii_strtoull(decoded->op_str + strlen("#"), NULL, 0);
    self->free_instructions(decoded, 1);
}

wl_instruction wl_disassemble(wl_disassembler *disassembler, wl_bytes code, uint64_t address)
{
    wl_instruction result = {.text = "(bad)"};
    (disassembler->disassemble ? disassemble_arm64 : disassemble_x86)(disassembler, code, address,
                                                                      &result);
    return result;
}
