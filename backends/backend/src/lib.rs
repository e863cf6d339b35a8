//! The interface of a HowlFrame backend, and what each target can run.
