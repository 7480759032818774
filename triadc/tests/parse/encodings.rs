//! Reading files.

use std::io;
use triadc::source::Source;

fn read(bytes: &[u8]) -> io::Result<String> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("model.tri");
    std::fs::write(&path, bytes)?;
    Source::read(&path).map(|source| source.text)
}

#[test]
fn every_encoding_gives_the_same_text() {
    let letters = ('А'..='я').chain(['ё', 'ї', '–', '«', '…']).map(|it| format!("print \"{it}\""));
    let phrases = ["x := 1", "integer счёт;\r\n", "print \"ДА\"", "// ТЕСТ", "G := A «B – ёж"];
    for text in letters.chain(phrases.map(String::from)) {
        let marked = format!("\u{feff}{text}");
        for bytes in [
            text.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding_rs::WINDOWS_1251.encode(&text).0.into_owned(),
        ] {
            assert_eq!(read(&bytes).unwrap(), text);
        }
    }
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let error = read(&vec![b' '; (16 << 20) + 1]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the file is larger than the limit of 16 MiB; keep data in files for ReadTable"
    );
}
