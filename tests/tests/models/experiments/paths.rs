//! What `observe` can name, and what counts as an assignment.

use super::*;

#[test]
fn each_path_has_its_name_count_and_mean() {
    let statistics = &points("paths")[0]["runs"][0]["statistics"];
    let found = statistics.as_object().unwrap().iter();
    let found = found.map(|(name, it)| (name.clone(), json!([it["count"], it["mean"]])));
    let wanted = json!({
        "A[1].fresh": [4, 2.5],
        "A[1].same": [4, 7],
        "A[1].gain": [4, 7.5],
        "A[1].odd": [null, 0.4],
        "A[1].cell[2]": [2, 2],
        "A.cell": [4, 3.5],
        "A[1].pair.left": [4, 4],
        "A[1].pair.right": [1, 20],
        "A[1].queue": [4, 2],
        "queue, held": [null, 1.8],
        "A[1].seen": [null, 1.4],
        "A[1].tally[late]": [2, 3.5],
        "together": [8, 7.5],
        "Box[2].Core.gain": [4, 75],
        "Box.Core.Step": [8, null],
        "Box[1].Core.same": [1, 7],
        "Box[2].Core.same": [1, 7],
        "Box[1].last": [1, 160],
        "Box[2].last": [1, 160],
    });
    assert_eq!(Value::Object(found.collect()), wanted);
}

#[test]
fn a_path_that_leads_nowhere_is_an_error() {
    let folder = Folder::new();
    folder.fails(1, "paths --set fault=node", "no node `A[3]`");
    folder.fails(1, "paths --set fault=bare", "`Bare` has no routine");
    folder.fails(1, "paths --set fault=name", "runs `Idle`, which has no `gain`");
    folder.fails(1, "paths --set fault=kinds", "two different statistics are named `together`");
    folder.fails(1, "paths --set k=4", "index 4 is out of range");
}
