//! The classes of error and the families of grant.

use std::fmt;

/// Declares an enum whose variants each have a fixed spelling.
macro_rules! spelled {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $spelling:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $spelling,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.name() == name)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

spelled! {
    /// The class of a diagnostic or of an error at run time.
    ErrorClass {
        ParseError = "PARSE_ERROR",
        NameError = "NAME_ERROR",
        UndefinedVariable = "UNDEFINED_VARIABLE",
        ArityError = "ARITY_ERROR",
        TypeError = "TYPE_ERROR",
        ValueError = "VALUE_ERROR",
        ConversionError = "CONVERSION_ERROR",
        InvalidRegex = "INVALID_REGEX",
        DivisionByZero = "DIVISION_BY_ZERO",
        RuntimeError = "RUNTIME_ERROR",
        IoError = "IO_ERROR",
        CapabilityDenied = "CAPABILITY_DENIED",
        LimitExceeded = "LIMIT_EXCEEDED",
        HfirTargetInfeasible = "HFIR_TARGET_INFEASIBLE",
        HfirBytecodeUnsupported = "HFIR_BYTECODE_UNSUPPORTED",
        HfirInvalid = "HFIR_INVALID",
        ArtifactInvalid = "ARTIFACT_INVALID",
        BackendUnsupported = "BACKEND_UNSUPPORTED",
    }
}

spelled! {
    /// A family of grants.
    Family {
        Environment = "environment",
        Filesystem = "filesystem",
        Network = "network",
        Process = "process",
        Database = "database",
    }
}
