//! How much stack a program can need. Node's own holds about a megabyte, and cannot be raised once
//! it runs, so a program that may need more asks for a worker.

use howlframe_hfir::FunctionId;
use howlframe_operations::MAX_CALL_DEPTH;
use howlframe_structure::Module;

/// Leaves the rest of Node's stack to the runtime, which recurses on values up to 1,000 deep.
const SAFE_BYTES: u64 = 300 << 10;
const MAX_MEGABYTES: u64 = 2000;

/// 0 if Node's own stack will do. A stack is address space until it is used, so this errs high.
pub(crate) fn megabytes_needed(module: &Module) -> u64 {
    let frame = |id: FunctionId| {
        let blocks = module.program.functions[id].blocks.values();
        256 + 16 * blocks.map(|block| block.definitions().count() as u64).sum::<u64>()
    };
    let chains = module.calls.heaviest_chains(frame);
    let main = module.program.main;
    let recursive = chains.iter().filter(|&(id, chain)| chain.is_none() && id != main);
    let recursion =
        recursive.map(|(id, _)| frame(id)).max().unwrap_or(0) * u64::from(MAX_CALL_DEPTH);
    let bytes = frame(main) + recursion + chains.values().flatten().max().unwrap_or(&0);
    if bytes <= SAFE_BYTES { 0 } else { ((bytes >> 20) + 8).min(MAX_MEGABYTES) }
}
