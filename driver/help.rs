//! The examples that `--help` shows.

macro_rules! examples {
    ($($line:literal)*) => { concat!("Examples:", $("\n  ", $line),*) };
}

pub const HOWLFRAME: &str = concat!(
    examples! {
        "howlframe run hello.howl"
        "howlframe build hello.howl --target native"
        "howlframe explain CAPABILITY_DENIED"
        "howlframe help run"
    },
    "\n\nThe ABI v1 flags -validate, -compile-bc, -compile-hfir-bc, -run-bc and -run are other \
     spellings of check, build and run."
);

pub const RUN: &str = examples! {
    "howlframe run hello.howl Ada"
    "howlframe run --allow-caps filesystem:read=logs --deadline 5s report.howl logs/today.log"
    "howlframe run --target js hello.howl"
};

pub const BUILD: &str = examples! {
    "howlframe build hello.howl"
    "howlframe build hello.howl --target native --os darwin --arch arm64"
    "howlframe build page.howl --target js -o site"
};

pub const CHECK: &str = examples! {
    "howlframe check main.howl rules.howl"
    "howlframe check main.howl --target go --error-format json"
};

pub const TEST: &str = examples! {
    "howlframe test rules.howl"
    "howlframe test rules.howl --target go --allow-caps database"
};

pub const PARITY: &str = examples! {
    "howlframe parity hello.howl"
    "howlframe parity cases --targets bytecode,js --format junit"
};

pub const FUZZ: &str = examples! {
    "howlframe fuzz --count 2000"
    "howlframe fuzz --seed 7 --targets bytecode"
};

pub const INSPECT: &str = examples! {
    "howlframe inspect report.howl --caps"
    "howlframe inspect report.howl --hfir --unoptimised"
};

pub const FMT: &str = examples! {
    "howlframe fmt hello.howl"
    "howlframe fmt --check ."
    "howlframe fmt - < hello.howl"
};

pub const LSP: &str = examples! {
    "howlframe lsp"
};

pub const EXPLAIN: &str = examples! {
    "howlframe explain try_let"
    "howlframe explain TYPE_ERROR"
    "howlframe explain core/array/oob_get"
};

pub const COMPLETIONS: &str = examples! {
    "howlframe completions bash > ~/.local/share/bash-completion/completions/howlframe"
    "howlframe completions zsh > ~/.zfunc/_howlframe"
    "howlframe completions fish > ~/.config/fish/completions/howlframe.fish"
};
