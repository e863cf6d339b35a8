//! The ABI v1 suite and every case under `tests/cases`, one test each, on all of their hosts.

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;

const SUITES: [&str; 2] = ["tests/conformance/lowered_hfir_abi_v1.json", "tests/cases"];

fn main() {
    let suites = SUITES.map(|path| howlframe::list_cases(Path::new(path)).expect(path));
    assert!(suites.iter().all(|cases| !cases.is_empty()), "a suite has no case");
    let trials = suites.into_iter().flatten().map(|case| {
        let name = case.name.strip_prefix("tests/cases/").map(str::to_owned);
        Trial::test(name.unwrap_or_else(|| format!("abi_v1/{}", case.name)), move || parity(&case))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn parity(case: &howlframe::CaseId) -> Result<(), Failed> {
    // An unoptimised interpreter on a busy machine needs longer than the default allows.
    let options = ["parity", "--require-all", "--time-limit=5m", "--case", &case.name];
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_howlframe"))
        .env("HOWLFRAME_CACHE", env!("CARGO_TARGET_TMPDIR"))
        .args(options)
        .arg(&case.path)
        .output()?;
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let passed = output.status.success() && report.ends_with("\n1 passed, 0 failed, 0 skipped\n");
    if passed { Ok(()) } else { Err(report.into()) }
}
