//! The `.hfbc` file: `HFBC`, a format version and a CRC-32 of the rest (each four bytes, little
//! endian), and then the [`Program`] in postcard's encoding.

use crate::{Opcode, Program, VerifiedProgram, verifier};
use std::fmt;

pub const MAGIC: &[u8; 4] = b"HFBC";

/// To be raised with any change to [`Program`]. A change to the opcodes needs no such care.
const LAYOUT: u32 = 2;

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

pub fn save(program: &Program) -> Vec<u8> {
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
        Ok((program, [])) => {
            verifier::encoding(program).map_err(|why| ArtifactError::Malformed(why.to_string()))
        }
        Ok(_) => Err(ArtifactError::Malformed("it goes on after its end".into())),
        Err(error) => Err(ArtifactError::Malformed(error.to_string())),
    }
}

/// Places are stored in runs from one file, so that its name is written and read once for them all.
pub(crate) mod places {
    use howlframe_hfir::Place;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use std::sync::Arc;

    type Run = (Arc<str>, Vec<(u32, u32)>);

    pub fn serialize<S: Serializer>(places: &[Place], out: S) -> Result<S::Ok, S::Error> {
        let run = |run: &[Place]| -> Run {
            (run[0].file.clone(), run.iter().map(|place| (place.line, place.column)).collect())
        };
        let runs = places.chunk_by(|left, right| left.file == right.file);
        runs.map(run).collect::<Vec<_>>().serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Place>, D::Error> {
        let places = |(file, positions): Run| {
            positions.into_iter().map(move |(line, column)| Place {
                file: file.clone(),
                line,
                column,
            })
        };
        Ok(Vec::<Run>::deserialize(input)?.into_iter().flat_map(places).collect())
    }
}
