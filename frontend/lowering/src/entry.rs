//! The functions that the program writes, and the one that starts it.

use crate::builder::{Builder, Changing};
use crate::{Entry, Global, Lowering, Source};
use howlframe_hfir::{Function, InstructionKind, Terminator, Type};
use howlframe_hir::{ExpressionKind, FunctionId, FunctionKind};
use howlframe_operations::Operation;

impl<'a, 'p> Builder<'a, 'p> {
    pub fn written(lowering: &'a mut Lowering<'p>, id: FunctionId) -> Function {
        let written = &lowering.program.functions[id];
        let mut builder =
            Self::new(lowering, &written.name, (!written.library).then_some(written.span));
        if !written.library && written.kind != FunctionKind::Test {
            builder.operation(Operation::Step, &[]);
        }
        for &variable in &written.parameters {
            let parameter = builder.parameter(Type::ANY);
            builder.name(parameter, variable);
            builder.bind(variable, parameter);
        }
        written.captures.iter().for_each(|&variable| builder.capture(variable));
        let result = builder.expression(&written.body);
        builder.finish(result)
    }

    pub fn entry(lowering: &'a mut Lowering<'p>, entry: Entry) -> Function {
        let main = &lowering.program.functions[lowering.program.main];
        let mut builder = Self::new(lowering, "main", Some(main.span));
        builder.is_main = true;
        builder.initialise_globals();
        match entry {
            Entry::Main => {
                builder.export_globals();
                builder.expression(&main.body);
            }
            Entry::Tests => builder.run_chosen_test(),
        }
        let result = builder.nil();
        builder.finish(result)
    }

    fn initialise_globals(&mut self) {
        for id in self.lowering.survey.function_values.clone() {
            let function = self.lowering.function(Source::Written(id));
            let value = self.emit(InstructionKind::MakeClosure(function), &[], Type::FUNCTION);
            let global = self.lowering.global(Global::Function(id));
            self.emit(InstructionKind::WriteGlobal(global), &[value], Type::NIL);
        }
        for (id, constant) in self.lowering.program.constants.iter() {
            if !matches!(constant.value.kind, ExpressionKind::Literal(_)) {
                let value = self.expression(&constant.value);
                let global = self.lowering.global(Global::Constant(id));
                self.emit(InstructionKind::WriteGlobal(global), &[value], Type::NIL);
            }
        }
    }

    /// On every target, so that one HFIR serves them all.
    fn export_globals(&mut self) {
        for export in &self.lowering.program.exports {
            let name = self.text(&export.name);
            let function = self.lowering.function(Source::Written(export.function));
            let value = self.emit(InstructionKind::MakeClosure(function), &[], Type::FUNCTION);
            self.operation(Operation::ExportGlobal, &[name, value]);
        }
    }

    fn run_chosen_test(&mut self) {
        let line = self.operation(Operation::NextLine, &[]);
        let chosen = self.operation(Operation::ToInt, &[line]);
        for (index, test) in self.lowering.program.tests.iter().enumerate() {
            let index = self.int(index as i64);
            let is_chosen = self.operation(Operation::IntEqual, &[chosen, index]);
            let others = self.split(is_chosen, true, &Changing::default());
            self.span = Some(self.lowering.program.functions[test.function].span);
            self.call(Source::Written(test.function), &[]);
            let result = self.nil();
            self.terminate(Terminator::Return(result));
            self.enter::<0>(others);
        }
    }
}
