// Protobuf parses every linked schema before main(), so that messages can be found by name. Only a server's
// reflection does that; everything else has its schema parsed on first use. The linker sends those first
// calls here.
extern "C" void karatSkipSchema(void* /*runner*/, const void* /*table*/) asm(
    "__wrap__ZN6google8protobuf8internal20AddDescriptorsRunnerC1EPKNS1_15DescriptorTableE");

void karatSkipSchema(void* /*runner*/, const void* /*table*/) {}
