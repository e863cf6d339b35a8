//! The virtual machine that runs Howl bytecode.
