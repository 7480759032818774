//! Builds Triad's benchmark models, the baseline and the peers, and measures them side by side.

mod chart;
mod contest;
mod process;
mod program;
mod setup;
mod tables;
mod workloads;

use anyhow::{Context, Result, ensure};
use clap::{Parser, builder::PossibleValuesParser, value_parser};
use contest::{Contest, Field};
use process::{Limits, MIB};
use program::{Rival, Triad};
use setup::PEERS;
use std::collections::BTreeSet;
use std::{fs, path::PathBuf, process::Command, time::Duration};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};
use workloads::{WORKLOADS, Workload};

/// Measures Triad against a hand-written baseline and other simulators.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run")]
struct Options {
    /// What to run [default: all]
    #[arg(value_parser = workload_names())]
    workloads: Vec<String>,
    /// Run only these peers [default: all]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(PEERS.iter().map(|peer| peer.name)))]
    peers: Vec<String>,
    /// Run only Triad and the baseline, which need nothing but crates
    #[arg(long, conflicts_with = "peers")]
    no_peers: bool,
    /// Runs of each program, of which the best counts
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Use early end times: enough to check the answers, but not to measure speed
    #[arg(long)]
    short: bool,
    /// The time limit for one run
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u32,
    /// The memory limit for one run [default: what is available]
    #[arg(long, value_name = "MIB")]
    memory: Option<u32>,
    /// Build the models with this compiler [default: build the one in this checkout]
    #[arg(long, value_name = "FILE")]
    triadc: Option<PathBuf>,
    /// Take the models from the test suite's program, target/debug/models
    #[arg(long, value_name = "FILE", requires = "short", conflicts_with = "triadc")]
    test_models: Option<PathBuf>,
    /// Where to write results.md and results.svg [default: target/bench]
    #[arg(long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

fn workload_names() -> PossibleValuesParser {
    let names = WORKLOADS.iter().flat_map(|it| [it.model.to_owned(), it.name()]);
    PossibleValuesParser::new(names.collect::<BTreeSet<_>>())
}

impl Options {
    fn workloads(&self) -> Vec<Workload> {
        let is_chosen = |workload: &&Workload| {
            self.workloads.is_empty()
                || self.workloads.iter().any(|it| *it == workload.model || *it == workload.name())
        };
        let chosen = WORKLOADS.iter().filter(is_chosen);
        chosen.map(|&it| if self.short { it.shortened() } else { it }).collect()
    }

    fn wants(&self, peer: &str) -> bool {
        !self.no_peers
            && (self.peers.is_empty() || self.peers.iter().any(|it| it.eq_ignore_ascii_case(peer)))
    }
}

fn build_rivals(options: &Options, workloads: &[Workload]) -> Result<Vec<Rival>> {
    let has_peers = workloads.iter().any(Workload::has_peers);
    let peers: Vec<_> = PEERS.iter().filter(|it| has_peers && options.wants(it.name)).collect();
    if let Err(error) = setup::install_debian_packages(&peers) {
        eprintln!("Going on without the packages: {error:#}");
    }
    let launcher = Some(setup::baseline()?);
    let mut rivals =
        vec![Rival { name: "baseline", version: String::new(), slow_from: None, launcher }];
    for peer in peers {
        eprintln!("Building for {}", peer.name);
        let built = peer.build().inspect_err(|it| eprintln!("{} is missing: {it:#}", peer.name));
        let (launcher, version) = built.ok().unzip();
        let version = version.unwrap_or_default();
        rivals.push(Rival { name: peer.name, version, slow_from: peer.slow_from, launcher });
    }
    Ok(rivals)
}

fn build_triad(options: &Options, workloads: &[Workload]) -> Result<Triad> {
    if let Some(program) = &options.test_models {
        return Ok(Triad::TestModels(program.clone()));
    }
    let triadc = options.triadc.clone().map_or_else(setup::triadc, Ok)?;
    for model in workloads.iter().map(|it| it.model).collect::<BTreeSet<_>>() {
        eprintln!("Building {model}.tri");
        setup::model(&triadc, model)?;
    }
    Ok(Triad::Built)
}

fn hardware(system: &System) -> String {
    format!(
        "{}, {} logical cores, {:.0} GiB, {}",
        system.cpus().first().map_or("Unknown processor", |cpu| cpu.brand().trim()),
        system.cpus().len(),
        system.total_memory() as f64 / (1024 * MIB) as f64,
        System::long_os_version().unwrap_or_default(),
    )
}

fn main() -> Result<()> {
    let options = Options::parse();
    let (workloads, rounds) = (options.workloads(), options.rounds);
    let output = options.output.clone().unwrap_or_else(setup::scratch);
    for folder in [&setup::scratch(), &output] {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    let rivals = build_rivals(&options, &workloads)?;
    let triad = build_triad(&options, &workloads)?;

    let system = System::new_with_specifics(
        RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(MemoryRefreshKind::everything()),
    );
    let limits = Limits {
        time: Duration::from_secs(options.timeout.into()),
        bytes: options.memory.map_or(system.available_memory(), |mib| u64::from(mib) * MIB),
    };
    let field = Field { triad, rivals, limits };
    let mut contests: Vec<Contest> = Vec::new();
    for round in 1..=rounds {
        let results = workloads.iter().enumerate().map(|(index, workload)| {
            eprintln!("Round {round} of {rounds}: {}", workload.name());
            field.round(*workload, contests.get(index))
        });
        contests = results.collect::<Result<_>>()?;
    }

    let warning = if options.short { "Short runs, which do not measure speed. " } else { "" };
    let hardware = format!("{warning}{}", hardware(&system));
    let rustc = setup::said(Command::new("rustc").arg("--version"))?;
    let conditions = format!(
        "{hardware}; {rustc}. Wall time of the whole process, on one thread, best of {rounds}."
    );
    let markdown = tables::markdown(&contests, rounds, &conditions);
    print!("{markdown}");
    let (page, picture) = (output.join("results.md"), output.join("results.svg"));
    fs::write(&page, markdown).with_context(|| format!("cannot write {}", page.display()))?;
    chart::draw(&contests, &hardware, &picture)?;
    eprintln!("Wrote {} and {}", page.display(), picture.display());
    ensure!(contests.iter().all(Contest::is_sound), "a program failed, or answers disagree");
    Ok(())
}
