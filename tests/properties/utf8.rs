//! Decoding and hashing arbitrary bytes.

use std::fs;

use sha2::{Digest, Sha256};

use crate::property::{Property, quoted, random};

/// The bytes at the ends of each range that UTF-8 tells apart.
const EDGES: &[u8] =
    b"\0a\x7F\x80\x8F\x90\x9F\xA0\xBB\xBD\xBF\xC0\xC1\xC2\xDF\xE0\xE1\xED\xEF\xF0\xF1\xF4\xF5\xFF";

#[test]
fn each_maximal_invalid_subpart_becomes_one_replacement_character() {
    let mut random = random();
    let mut property = Property::new(
        "(let (data (read_file line) text (bytes_to_string data))
           (print (encode_json text) (str_len text) (= text (str data)) (utf8_valid data)
                  (sha256_hex data)))",
    );
    let folder = property.share_folder().to_owned();
    for turn in 0..3000 {
        let mut data = Vec::new();
        // The longer samples cross the block boundaries of SHA-256.
        while data.len() < if turn < 200 { turn } else { turn % 8 } {
            let valid = random.char(..).to_string();
            match random.u8(..4) {
                0 => data.extend(valid.bytes()),
                1 => data.extend(valid.bytes().take(random.usize(1..4))),
                _ => data.extend(random.choice(EDGES)),
            }
        }
        let path = folder.join(turn.to_string());
        fs::write(&path, &data).unwrap();
        let (text, valid) = (String::from_utf8_lossy(&data), str::from_utf8(&data).is_ok());
        let digest: String =
            Sha256::digest(&data).iter().map(|byte| format!("{byte:02x}")).collect();
        let expected = format!("{} {} true {valid} {digest}", quoted(&text), text.chars().count());
        property.sample(path.display(), expected);
    }
    property.check();
}
