//! The `.hfbc` file: `HFBC`, a format version and a CRC-32 of the rest (each four bytes, little
//! endian), and then the [`Program`] in postcard's encoding.

use crate::verifier::verify;
use crate::{Opcode, Program, VerifiedProgram};
use std::fmt;

pub const MAGIC: &[u8; 4] = b"HFBC";

/// To be raised with any change to [`Program`]. A change to the opcodes needs no such care.
const LAYOUT: u32 = 1;

/// Why an artifact cannot be run.
#[derive(Debug, PartialEq, Eq)]
pub enum ArtifactError {
    Foreign,
    Truncated,
    OtherVersion,
    Damaged,
    Malformed(String),
}

impl fmt::Display for ArtifactError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Foreign => f.write_str("this is not a .hfbc artifact"),
            Self::Truncated => f.write_str("the artifact is cut short"),
            Self::OtherVersion => {
                f.write_str("the artifact has another format version; rebuild it from its source")
            }
            Self::Damaged => f.write_str("the artifact is damaged: its checksum does not match"),
            Self::Malformed(why) => write!(f, "the artifact is malformed: {why}"),
        }
    }
}

impl std::error::Error for ArtifactError {}

/// Opcodes are numbered by their place in the tables, so the version follows the tables.
fn version() -> u32 {
    let mut digest = crc32fast::Hasher::new_with_initial(LAYOUT);
    for opcode in Opcode::ALL {
        digest.update(format!("{opcode:?}").as_bytes());
        digest.update(&opcode.fields().map(|field| field as u8));
    }
    digest.finalize()
}

pub(crate) fn save(program: &Program) -> Vec<u8> {
    let body = postcard::to_stdvec(program).expect("a program can be encoded");
    [&MAGIC[..], &version().to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

pub fn load(bytes: &[u8]) -> Result<VerifiedProgram, ArtifactError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(ArtifactError::Foreign)?;
    let (format, rest) = rest.split_first_chunk().ok_or(ArtifactError::Truncated)?;
    let (checksum, body) = rest.split_first_chunk().ok_or(ArtifactError::Truncated)?;
    if u32::from_le_bytes(*format) != version() {
        return Err(ArtifactError::OtherVersion);
    } else if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
        return Err(ArtifactError::Damaged);
    }
    match postcard::take_from_bytes(body) {
        Ok((program, [])) => verify(program).map_err(ArtifactError::Malformed),
        Ok(_) => Err(ArtifactError::Malformed("it goes on after its end".into())),
        Err(error) => Err(ArtifactError::Malformed(error.to_string())),
    }
}
