//! The binary, and files as players have them.

use std::path::PathBuf;

pub use rankfile_testkit::*;
use serde_json::Value;

/// The real binary, run from an empty folder.
pub struct Shell(pub tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.answer(args, b"")
    }

    pub fn answer(&self, args: &[&str], typed: &[u8]) -> Ran {
        let output = assert_cmd::cargo::cargo_bin_cmd!("rankfile")
            .current_dir(self.0.path())
            .args(args)
            .write_stdin(typed)
            .output()
            .unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        let ran = self.run(&[args, &["--json"]].concat());
        assert_eq!(ran.code, 0, "{}{}", ran.err, ran.out);
        serde_json::from_str(&ran.out).unwrap()
    }

    #[track_caller]
    pub fn assert_bad(&self, args: &[&str], words: &[&str]) {
        let ran = self.run(args);
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{}", ran.err);
        words.iter().for_each(|word| assert!(ran.err.contains(word), "no `{word}` in:\n{}", ran.err));
    }
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(vec![]));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A text as Windows, old Macs and spreadsheets save it. It must fit Latin-1.
pub fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |mark: &str, bytes: fn(u16) -> [u8; 2]| format!("{mark}{text}").encode_utf16().flat_map(bytes).collect();
    vec![
        format!("\u{feff}{text}").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("\n\n{}\n\n", text.replace('\n', " \n")).into_bytes(),
        text.chars().map(|c| c as u8).collect(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        utf16("", u16::to_le_bytes),
    ]
}

/// How a fight ends, for comparing a listed unit with a typed twin that has another name and no price.
pub fn end_without_points(odds: &Value) -> Value {
    let mut end = odds["end"].clone();
    end.as_object_mut().unwrap().retain(|key, _| key != "units" && !key.ends_with("points_lost"));
    end
}

/// A path in the players' data beside the checkout, which is not ours to ship.
pub fn shared(path: &str) -> Option<PathBuf> {
    let found = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(path).canonicalize().ok();
    if found.is_none() {
        assert!(std::env::var_os("CI").is_none(), "CI needs ../shared/{path}");
        eprintln!("skipped: this test needs ../shared/{path}");
    }
    found
}
