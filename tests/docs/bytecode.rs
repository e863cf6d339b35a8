//! Generates `docs/bytecode.md` from `bytecode_outline.md` and the declarations of the opcodes.

use howlframe_bytecode::{Field, Opcode};

#[test]
fn the_bytecode_reference_is_current() {
    let (operations, own): (Vec<_>, Vec<_>) =
        Opcode::ALL.iter().copied().partition(|opcode| opcode.operation().is_some());
    let page = include_str!("bytecode_outline.md")
        .replace("@ opcodes\n", &table(&own))
        .replace("@ operations\n", &table(&operations));
    crate::assert_current("bytecode", &page);
}

fn table(opcodes: &[Opcode]) -> String {
    let rows = opcodes.iter().map(|&opcode| {
        let used = opcode.fields().into_iter().filter(|&kind| kind != Field::Unused);
        let mut fields: Vec<_> = used.map(|kind| format!("{kind:?}")).collect();
        let roles = opcode.operation().into_iter().flat_map(|it| it.describe().operands);
        let roles: Vec<_> = roles.map(|operand| format!("`{}`", operand.role)).collect();
        if let Some(last) = fields.last_mut().filter(|_| !roles.is_empty()) {
            *last += &format!(" ({})", roles.join(", "));
        }
        let meaning = opcode.meaning().replace('|', "\\|");
        format!("| `{opcode:?}` | {} | {meaning} |\n", fields.join(", "))
    });
    "| Opcode | Fields | Meaning |\n|---|---|---|\n".to_owned() + &rows.collect::<String>()
}
