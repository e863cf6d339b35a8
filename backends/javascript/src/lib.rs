//! HowlFrame's JavaScript backend.
