//! HowlFrame's Go backend.
