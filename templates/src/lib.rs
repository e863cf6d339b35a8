//! The shells of the files that HowlFrame generates.
