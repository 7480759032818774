use super::*;
use crate::NoType;
use crate::text::to_str;

impl<A: Value + FromCell, B: Value + FromCell> Row for (A, B) {
    const NAME: &str = "Pair";
    const FIELDS: &[&str] = &["name", "unitCost"];

    fn read(cells: &Cells) -> Result<Self> {
        Ok((cells.get(0)?, cells.get(1)?))
    }
}

impl Row for f64 {
    const NAME: &str = "Single";
    const FIELDS: &[&str] = &["x"];

    fn read(cells: &Cells) -> Result<Self> {
        cells.get(0)
    }
}

/// The records as text, or the error.
fn outcome<R: Row>(text: &str) -> String {
    table::read::<R>("t.csv", text)
        .map_or_else(|error| error.to_string(), |rows| to_str(&rows).into())
}

/// Reads these cells as one column of a table with tabs.
fn column<T: Value + FromCell>(cells: &[&str]) -> String {
    let rows: String = cells.iter().map(|cell| format!("a\t{cell}\n")).collect();
    outcome::<(Text, T)>(&format!("name\tunitCost\n{rows}")).replace("a, ", "")
}

#[test]
fn a_spreadsheets_table_reads_like_a_clean_one() {
    for text in [
        "name,unitCost\na,1.5\nb,2",
        "name;unitCost\na;1,5\nb;2\n",
        "sep=:\nname:unitCost\na:1.5\nb:2\n",
        "Costs, by name\n\n Unit Cost \tnote\tNAME\n1.5\t\"x\ny\"\ta\n\t\t\n\n2\t\tb\n",
        "name, unit_cost\n \"a\", 1.5,\nname, unit_cost\nb, 2\n",
    ] {
        assert_eq!(outcome::<(Text, f64)>(text), "[a, 1.5 b, 2]", "{text}");
    }
    assert_eq!(outcome::<f64>("x\n1,5\n2\n"), "[1.5 2]");
}

#[test]
fn a_fault_names_its_place_and_cause() {
    for (text, message) in [
        ("", "t.csv is empty"),
        ("title\nname,cost\n", "t.csv, row 2: the header has no column `unitCost`"),
        ("name,name,unitCost\n", "t.csv, row 1: the header has more than one column `name`"),
        ("name,unitCost\n\n\na,x\n", "t.csv, row 4, column `unitCost`: \"x\" is not a number"),
        ("name,unitCost\na,\n", "t.csv, row 2, column `unitCost`: the cell is empty"),
        ("name,unitCost\na,1,5\n", "t.csv, row 2: the header has 2 cells, but this row has 3"),
        ("name,unitCost\na\n", "t.csv, row 2: the header has 2 cells, but this row has 1"),
        ("unitCost,name\n1,\"a\n2,b\n", "t.csv, row 2, column `name`: a quote is opened"),
        ("name;unitCost\na;1.234\n", "t.csv, row 2, column `unitCost`: \"1.234\" is ambiguous"),
    ] {
        let found = outcome::<(Text, f64)>(text);
        assert!(found.starts_with(message), "{found}");
    }
}

#[test]
fn other_numbers_settle_what_a_mark_means() {
    assert_eq!(column::<f64>(&["1.234"]), "[1.234]");
    assert_eq!(column::<f64>(&["1,234", "0,125"]), "[1.234 0.125]");
    assert_eq!(column::<f64>(&["1,234", "2,000.5"]), "[1234 2000.5]");
    assert_eq!(column::<i64>(&["1.234", "-2.000.000"]), "[1234 -2000000]");
    assert_eq!(column::<f64>(&["−1\u{a0}234,5", "1,5E-3"]), "[-1234.5 0.0015]");
    for cells in [&["1,234"][..], &["1,234", "0.5"], &["1.234", "0,5"]] {
        assert!(column::<f64>(cells).contains("ambiguous"), "{cells:?}");
    }
    for cell in ["1,2,3", "12 34", "1.234.5", "5%", "NaN", "-"] {
        assert!(column::<f64>(&[cell]).contains("is not a number"), "{cell}");
    }
}

#[test]
fn cells_become_each_kind_of_scalar() {
    assert_eq!(column::<i64>(&["3.0", "9007199254740993.00", "1e3"]), "[3 9007199254740993 1000]");
    assert!(column::<i64>(&["3.5"]).contains("\"3.5\" is not an integer"));
    assert!(column::<i64>(&["1.23457E+12"]).contains("lost digits"));
    assert_eq!(column::<bool>(&["TRUE", "ЛОЖЬ", "1"]), "[True False True]");
    assert_eq!((column::<char>(&["я"]), column::<u64>(&["0101"])), ("[я]".into(), "[101]".into()));
    assert_eq!(column::<NoType>(&["", "2", "2,5", "TRUE", "inf"]), "[nil 2 2.5 True inf]");
}

#[test]
fn a_file_is_decoded_and_read_once() {
    let path = std::env::temp_dir().join(format!("triad-files-test-{}.csv", std::process::id()));
    let path = path.to_str().unwrap();
    let text = "name;unitCost\r\nСервер приложений;2\r\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16, windows] {
        let mut files = Files::default();
        std::fs::write(path, bytes).unwrap();
        assert_eq!(files.read_lines(path), Ok(text.lines().map(Text::from).collect()));
        std::fs::remove_file(path).unwrap();
        let expected = (Text::from("Сервер приложений"), 2_i64);
        assert_eq!(files.read_table(path), Ok(List::from([expected])));
    }

    for (encoding, word) in
        [(encoding_rs::WINDOWS_1251, "шаг"), (encoding_rs::WINDOWS_1252, "Köln")]
    {
        std::fs::write(path, encoding.encode(word).0).unwrap();
        assert_eq!(Files::default().read_lines(path), Ok([Text::from(word)].into()));
        std::fs::remove_file(path).unwrap();
    }

    let refusal = || Files::default().read_lines(path).unwrap_err().to_string();
    assert!(refusal().contains(path));
    std::fs::write(path, b"PK\x03\x04\0\0").unwrap();
    assert!(refusal().contains("not plain text"));
    File::create(path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(refusal().contains("1 GiB"));
    std::fs::remove_file(path).unwrap();
}
