//! Runs cargo, and explains its failures.

use super::failure::{At, Failure, Result};
use super::project::KEY_VARIABLE;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, ffi::OsString};

/// Prefixes of variables that would move the build, or change its target or profile.
const IGNORED_VARIABLES: [&str; 6] = [
    "CARGO_TARGET_DIR",
    "CARGO_BUILD_TARGET",
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_BUILD_INCREMENTAL",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
];

/// A reason for a failed build that is not in the generated code.
struct Cause {
    /// Lower-case phrases that show it in cargo's log.
    signs: &'static [&'static str],
    message: &'static str,
    help: &'static str,
}

/// The first match wins: a full disk, for one, also makes the linker fail.
const CAUSES: [Cause; 7] = [
    Cause {
        signs: &["no space left", "quota exceeded", "not enough space", "read-only file system"],
        message: "the disk is full, or cannot be written",
        help: "free some space (`triadc clean` empties the cache), or set TRIAD_CACHE",
    },
    Cause {
        signs: &["sigkill", "memory allocation of", "out of memory"],
        message: "the Rust compiler was killed, or ran out of memory",
        help: "free some memory, and try again",
    },
    Cause {
        signs: &["requires rustc", "is not supported by", "feature `edition", "lock file version"],
        message: "the installed Rust is too old",
        help: "run `rustup update`",
    },
    Cause {
        signs: &[
            "failed to download",
            "failed to get `",
            "unable to update registry",
            "offline mode",
            "--offline",
        ],
        message: "cargo could not download the libraries that models use",
        help: "the first build needs the network: check the connection and cargo's settings",
    },
    Cause {
        signs: &["failed to run custom build command for `mpi"],
        message: "--mpi needs an MPI library and libclang, and one of them is missing",
        help: "on Debian or Ubuntu: apt install libopenmpi-dev openmpi-bin libclang-dev\n\
               on a cluster, load its MPI module, so that `mpicc` is on PATH",
    },
    Cause {
        signs: &["error: linker `", "error: linking with", "error occurred in cc-rs"],
        message: "the system's linker or C compiler is missing, or failed",
        help: "install build-essential, Xcode's command line tools or Visual Studio's C++ tools",
    },
    Cause {
        signs: &["can't find crate for `core`", "can't find crate for `std`"],
        message: "Rust has no standard library for the target",
        help: "check `build.target` in cargo's settings, or install Rust again",
    },
];

/// The user's flags for rustc. They are honoured, so they are part of what goes into a program.
pub fn flags() -> [Option<OsString>; 3] {
    ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS"].map(env::var_os)
}

/// Identifies the toolchain that would build in `folder`.
pub fn version(folder: &Path) -> Result<Vec<u8>> {
    let output = finish(command(folder).arg("--version"))?;
    if !output.status.success() {
        let reason = String::from_utf8_lossy(&output.stderr);
        return Err(Failure::new(format!("cargo does not start: {}", reason.trim())));
    }
    Ok(output.stdout)
}

/// Builds the project in the absolute `folder`, and gives the path of its executable.
pub fn build(folder: &Path, key: &str, lock: &File) -> Result<PathBuf> {
    let log = folder.join("cargo.log");
    let mut cargo = command(folder);
    cargo.args(["build", "--release", "--color=never", "--message-format=json-render-diagnostics"]);
    cargo.arg("--manifest-path").arg(folder.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(folder.join("target"));
    cargo.env(KEY_VARIABLE, key).stderr(File::create(&log).at("write", &log)?);
    // Cargo shares the lock, which so lasts to the end of the build even if triadc is killed.
    cargo.stdin(lock.try_clone().at("share the lock on", folder)?);
    let output = finish(&mut cargo)?;

    let messages = serde_json::Deserializer::from_slice(&output.stdout);
    let executable = messages
        .into_iter::<serde_json::Value>()
        .map_while(|message| message.ok())
        .find_map(|message| message["executable"].as_str().map(PathBuf::from));
    match (output.status.code(), executable) {
        (Some(0), Some(executable)) => Ok(executable),
        (None, _) => Err(Failure::new(format!("cargo was stopped ({})", output.status))),
        _ => Err(explain(&String::from_utf8_lossy(&fs::read(&log).at("read", &log)?), &log)),
    }
}

fn command(folder: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    // Cargo and rustup take settings from every folder above the one that they start in.
    cargo.current_dir(folder.ancestors().last().unwrap_or(folder));
    for (name, _) in env::vars_os() {
        if IGNORED_VARIABLES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            cargo.env_remove(name);
        }
    }
    cargo
}

fn finish(cargo: &mut Command) -> Result<Output> {
    match cargo.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(Failure::new("cannot find `cargo`, which builds the model")
                .help("install Rust from https://rustup.rs, or add cargo's folder to PATH"))
        }
        outcome => outcome.at("run", Path::new("cargo")),
    }
}

fn explain(log: &str, path: &Path) -> Failure {
    // Lines that quote source could hold any of the signs, in the model's own strings.
    let quotes_source = |line: &&str| {
        line.trim_start_matches(|it: char| it == ' ' || it.is_ascii_digit()).starts_with('|')
    };
    let said: Vec<_> = log.lines().filter(|line| !quotes_source(line)).collect();
    let lower = said.join("\n").to_lowercase();
    let cause = CAUSES.iter().find(|cause| cause.signs.iter().any(|sign| lower.contains(sign)));
    let (message, help) = match cause {
        Some(cause) => (cause.message, cause.help),
        None if lower.contains("could not compile `model`")
            || lower.contains("could not compile `triad-runtime`") =>
        {
            (
                "the generated Rust does not compile: this is a bug in triadc, not in the model",
                "please report it, with the model and the log",
            )
        }
        None => {
            let first = said.iter().find_map(|line| line.strip_prefix("error: "));
            ("cargo failed", first.unwrap_or("it gave no reason"))
        }
    };
    Failure::new(message).help(format!("{help}\ncargo's log is {}", path.display()))
}
