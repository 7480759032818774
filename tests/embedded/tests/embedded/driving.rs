//! Starting, stepping, branching and reading a run.

use super::capturing;
use triad_runtime::{ErrorKind, Model, Options, Run, Scenario, SimulationOf, Stop};

const FAULTY_LINE: u32 = line!() + 14;
triad_macros::triad! {
    message Job(real born; integer hops);

    routine Source
      initial schedule Arrive in 0 endi
      event Arrive; out Job(SystemTime, 0); schedule Arrive in RandomIn(0, 2) ende
    endrout

    routine Relay
      initial integer seen, last_sender; real age endi
      event (Job j);
        seen := seen + 1; last_sender := sender; age := SystemTime - j.born;
        print j, " ", RandomIn(1, 100);
        assert j.hops >= 0;
        cancel Idle; schedule Idle in 1;
        if j.hops < 3 then out Job(j.born, j.hops + 1) to RandomIn(1, 3) after RandomIn(0, 1) endif
      ende
      event Idle; print "idle" ende
    endrout

    model Net def
      Net := dstar(In, R[1..3]);
      routine(In) := Source;
      routine(R[1..3]) := Relay;
      observe R[1..3].age with quantiles every 7;
      observe R[1..3].seen over time
    enddef

    simulate Net until 100
}

fn started() -> SimulationOf<Net> {
    Net.start_with(&capturing()).unwrap()
}

fn ending(mut run: SimulationOf<Net>) -> (Run, String) {
    (run.finish(Some(100.0)).unwrap(), run.take_output())
}

fn whole() -> (Run, String) {
    let outcome = Net.run(&capturing()).unwrap();
    assert!(outcome.output.lines().count() > 500);
    (outcome.run.unwrap(), outcome.output)
}

#[test]
fn a_run_in_pieces_equals_one_go() {
    for steps in [0, 1, 2, 7] {
        let mut run = started();
        while run.time() < 80.0 {
            run.run_until(run.time() + 0.5).unwrap();
            for _ in 0..steps {
                let before = run.events();
                assert!(run.step().unwrap() && run.events() == before + 1);
            }
        }
        assert_eq!(ending(run), whole());
    }
}

#[test]
fn a_clone_goes_on_alike_from_any_event_and_on_any_thread() {
    let (mut run, whole) = (started(), whole());
    for _ in 0..30 {
        run.step().unwrap();
        let branch = run.clone();
        assert_eq!(std::thread::spawn(|| ending(branch)).join().unwrap(), whole);
    }
}

#[test]
fn branches_leave_each_other_alone() {
    let mut run = started();
    run.run_until(50.0).unwrap();
    let [mut disturbed, mut reseeded, mut twin] = [run.clone(), run.clone(), run.clone()];
    disturbed.send("R[1]", Job { born: 0.0, hops: 0 }).unwrap();
    reseeded.reseed(2);
    twin.reseed(2);
    assert_ne!(ending(disturbed), whole());
    assert_ne!(ending(reseeded.clone()), whole());
    assert_eq!(ending(reseeded), ending(twin));
    assert_eq!(ending(run), whole());
}

#[test]
fn messages_from_outside_arrive_now_by_node_and_then_in_order() {
    let mut run = started();
    run.run_until(10.25).unwrap();
    run.take_output();
    for (node, hops) in [("R[3]", 5), ("R[2]", 6), ("R[3]", 7), ("In", 8)] {
        run.send(node, Job { born: 10.0, hops }).unwrap();
    }
    run.run_until(10.25).unwrap();
    let output = run.take_output();
    let heard: Vec<_> = output.lines().map(|line| line.rsplit_once(' ').unwrap().0).collect();
    assert_eq!(
        heard,
        ["10.25\tR[2]\tJob(10, 6)", "10.25\tR[3]\tJob(10, 5)", "10.25\tR[3]\tJob(10, 7)"]
    );
    let relay = run.routine::<Relay>("R[2]").unwrap();
    assert_eq!((relay.last_sender, relay.age, run.dropped()), (-1, 0.25, 1));
    assert_eq!(
        run.routines::<Relay>().map(|it| it.0).collect::<Vec<_>>(),
        ["R[1]", "R[2]", "R[3]"]
    );
}

#[test]
fn an_error_names_the_rust_line_and_ends_the_run() {
    let mut run = started();
    run.run_until(2.5).unwrap();
    run.send("R[2]", Job { born: 0.0, hops: -1 }).unwrap();
    let error = run.run().unwrap_err();
    let said = error.to_string();
    assert!(said.starts_with(&format!("{}:{FAULTY_LINE}: ", file!())), "{said}");
    assert!(
        said.ends_with("j.hops >= 0 (in the input event of node `R[2]` at time 2.5)"),
        "{said}"
    );
    assert_eq!(run.step(), Err(error.clone()));
    assert_eq!(run.send("R[1]", ()), Err(error));
    assert_eq!(run.routine::<Relay>("R[2]").unwrap().age, 2.5);
}

#[test]
fn a_message_of_the_wrong_type_blames_the_caller() {
    let mut run = started();
    run.send("R[1]", String::from("job")).unwrap();
    let error = run.run().unwrap_err();
    assert_eq!(error.message(), "`R[1]` takes only `Job`, but the caller sent `string`");
}

#[test]
fn a_callers_mistake_leaves_the_run_usable() {
    let mut run = started();
    run.run_until(5.0).unwrap();
    for time in [4.0, -1.0, f64::NAN] {
        assert_eq!(run.run_until(time).unwrap_err().kind(), ErrorKind::Usage);
    }
    assert!(run.send("R[4]", ()).unwrap_err().message().contains("R[4]"));
    assert!(run.statistic("R.agee").unwrap_err().message().contains("R.agee"));
    let error = run.routine::<Source>("R[1]").unwrap_err();
    assert_eq!(error.message(), "node `R[1]` runs `Relay`, not `Source`");
    assert_eq!(ending(run), whole());
}

#[test]
fn a_run_wakes_from_empty_but_not_from_eor() {
    triad_macros::triad! { routine Door event (boolean last); if last then eor endif ende endrout }
    let mut run = DoorModel.start_with(&Options::default()).unwrap();
    assert_eq!((run.run(), run.step()), (Ok(Stop::Empty), Ok(false)));
    for last in [false, true, false] {
        run.send("Door", last).unwrap();
    }
    assert_eq!((run.run_until(9.0), run.step()), (Ok(Stop::Eor), Ok(false)));
    assert_eq!((run.events(), run.time()), (2, 0.0));
}
