//! The operations that use the host. One that needs a grant checks it before anything else.

mod console;
mod files;
mod network;
mod policy;
mod process;
mod serving;
mod stores;
mod tasks;

pub use console::*;
pub use files::*;
pub use network::*;
pub use policy::*;
pub use process::*;
pub use serving::*;
pub use stores::*;
pub use tasks::*;
