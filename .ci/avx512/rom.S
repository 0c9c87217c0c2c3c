// The emulated machine's whole firmware. It enters an uncompressed Linux, which
// is already in memory, by the PVH boot protocol. A BIOS, a boot loader and a
// decompressor would take most of each run.

#define ROM 0xf0000
#define AT(label) (ROM + label - start)

	.code16
start:	cli
	lgdtl %cs:gdt_pointer - start
	mov $1, %eax
	mov %eax, %cr0
	ljmpl $8, $AT(protected)

	.code32
protected:
	mov $16, %eax
	mov %eax, %ds
	mov %eax, %es
	mov %eax, %ss

	// Bochs loads a RAM image as if host memory were contiguous, but hands
	// that memory out in order of first use. So use it in order.
	mov $KERNEL, %esi
1:	mov (%esi), %eax
	add $4096, %esi
	cmp $INITRD + INITRD_SIZE + 4096, %esi
	jb 1b

	mov $AT(start_info), %ebx
	mov $ENTRY, %eax
	jmp *%eax

	.balign 8
gdt:	.quad 0, 0x00cf9b000000ffff, 0x00cf93000000ffff // Null, flat code, flat data.
gdt_pointer:
	.word 3*8 - 1
	.long AT(gdt)

	.balign 8
start_info:
	.long 0x336ec578, 1, 0, 1 // Magic, version, flags, number of modules.
	.quad AT(module), AT(command_line), 0, AT(memory_map)
	.long 2, 0 // Entries in the memory map.
module:	.quad INITRD, INITRD_SIZE, 0, 0
memory_map: // Address, size, type.
	.quad 0, 0x9f000, 1
	.quad 0x100000, (MEGABYTES - 1) << 20, 1
command_line:
	.asciz COMMAND_LINE

	.code16
	.org 0xfff0 // The reset vector.
	ljmp $ROM >> 4, $0
	.org 0x10000
