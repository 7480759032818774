//! Installs and builds the programs. Everything that is made goes to `target/bench`.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn bench() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the runner is in bench/")
}

fn root() -> &'static Path {
    bench().parent().expect("bench/ is in the project")
}

pub fn scratch() -> PathBuf {
    root().join("target/bench")
}

/// An executable, and the arguments that come before the workload's.
pub type Launcher = Vec<PathBuf>;

pub struct Peer {
    pub name: &'static str,
    /// From this size on, it runs to a workload's `brief` end time.
    pub slow_from: Option<u32>,
    kind: Kind,
}

enum Kind {
    Cpp { source: &'static str, package: &'static str, library: &'static str },
    Rust { library: &'static str },
    Python,
}

pub const PEERS: &[Peer] = &[
    Peer { name: "simcore", slow_from: None, kind: Kind::Rust { library: "simcore" } },
    Peer {
        name: "SystemC",
        slow_from: Some(16_384),
        kind: Kind::Cpp { source: "systemc", package: "libsystemc-dev", library: "systemc" },
    },
    Peer {
        name: "ns-3",
        slow_from: None,
        kind: Kind::Cpp { source: "ns3", package: "libns3-dev", library: "ns3-core" },
    },
    Peer { name: "NeXosim", slow_from: Some(0), kind: Kind::Rust { library: "nexosim" } },
    Peer { name: "SimPy", slow_from: Some(0), kind: Kind::Python },
];

impl Peer {
    fn debian_packages(&self) -> Vec<&'static str> {
        match self.kind {
            Kind::Cpp { package, .. } => vec!["g++", package],
            Kind::Rust { .. } => vec![],
            Kind::Python => vec!["python3-venv"],
        }
    }

    /// Gives the program, and the peer's version.
    pub fn build(&self) -> Result<(Launcher, String)> {
        match self.kind {
            Kind::Cpp { source, package, library } => {
                let program = scratch().join(source);
                run(Command::new("g++")
                    .args(["-std=c++17", "-O3", "-flto", "-DNDEBUG", "-Wall", "-Wextra", "-o"])
                    .arg(&program)
                    .arg(bench().join(format!("peers/cpp/{source}.cpp")))
                    .arg(format!("-l{library}")))?;
                Ok((vec![program], debian_version(package).unwrap_or_default()))
            }
            Kind::Rust { library } => {
                let program = own_crate("peers", library, library)?;
                let id = said(cargo(bench()).args(["pkgid", library]))?;
                Ok((vec![program], id.rsplit('@').next().unwrap_or_default().to_owned()))
            }
            Kind::Python => {
                let (venv, sources) = (scratch().join("venv"), bench().join("peers/python"));
                let python = venv.join("bin/python");
                run(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
                run(Command::new(&python)
                    .args(["-m", "pip", "install", "-q", "--disable-pip-version-check", "-r"])
                    .arg(sources.join("requirements.txt")))?;
                let versions = "import platform, simpy; \
                    print(simpy.__version__, 'on Python', platform.python_version())";
                let version = said(Command::new(&python).args(["-c", versions]))?;
                Ok((vec![python, sources.join("workloads.py")], version))
            }
        }
    }
}

fn debian_version(package: &str) -> Option<String> {
    let format = "--showformat=${db:Status-Status} ${Version}";
    let status = said(Command::new("dpkg-query").args(["--show", format, package])).ok()?;
    status.strip_prefix("installed ").map(str::to_owned)
}

pub fn install_debian_packages(peers: &[&Peer]) -> Result<()> {
    let mut missing: Vec<_> = peers.iter().flat_map(|peer| peer.debian_packages()).collect();
    missing.sort();
    missing.dedup();
    missing.retain(|package| debian_version(package).is_none());
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Installing with apt, with what they depend on: {}", missing.join(" "));
    let apt = || {
        let is_root = rustix::process::geteuid().is_root();
        let mut command = Command::new(if is_root { "apt-get" } else { "sudo" });
        command.args((!is_root).then_some("apt-get"));
        command
    };
    run(apt().args(["update", "-q"]))?;
    run(apt().args(["install", "-qy", "--no-install-recommends"]).args(missing))
}

pub fn baseline() -> Result<Launcher> {
    Ok(vec![own_crate("baseline", "baseline", "")?])
}

pub fn triadc() -> Result<PathBuf> {
    release_build(root(), &root().join("target"), "triadc", "triadc", "")
}

fn model_source(model: &str) -> PathBuf {
    bench().join(format!("{model}.tri"))
}

pub fn model_program(model: &str) -> PathBuf {
    scratch().join(format!("triad-{model}"))
}

pub fn model(triadc: &Path, model: &str) -> Result<()> {
    let (source, program) = (model_source(model), model_program(model));
    run(Command::new(triadc).arg("build").arg(source).arg("-o").arg(program))
}

fn own_crate(package: &str, program: &str, features: &str) -> Result<PathBuf> {
    release_build(bench(), &scratch().join("cargo"), package, program, features)
}

fn release_build(
    workspace: &Path,
    target: &Path,
    package: &str,
    program: &str,
    features: &str,
) -> Result<PathBuf> {
    run(cargo(workspace)
        .args(["build", "--release", "--locked", "--package", package, "--bin", program])
        .args(["--features", features, "--target-dir"])
        .arg(target))?;
    Ok(target.join("release").join(program))
}

fn cargo(workspace: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(workspace);
    command
}

/// Runs a command, with all that it prints on standard error.
fn run(command: &mut Command) -> Result<()> {
    said(command.stdout(std::io::stderr()).stderr(Stdio::inherit())).map(drop)
}

/// Runs a command, and gives what it printed.
pub fn said(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
