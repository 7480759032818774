//! Averages the windows of `every` over a point's replications.

use super::chart::Mark;
use super::results::{Estimate, Point, Window};

/// More would be finer than a chart can show.
const MAX_MARKS: usize = 200;

fn series<'r>(point: &'r Point, statistic: &str) -> Vec<&'r [Window]> {
    point
        .summarised_runs()
        .filter_map(|run| run.statistics.get(statistic)?.series.as_deref())
        .collect()
}

/// How many neighbouring windows make one mark, or 0 if the point has no windows.
pub fn windows_per_mark(point: &Point, statistic: &str) -> usize {
    series(point, statistic).iter().map(|it| it.len().div_ceil(MAX_MARKS)).max().unwrap_or(0)
}

/// Every run's windows start together and are equally long, so they match by position.
pub fn marks(point: &Point, statistic: &str, windows_per_mark: usize) -> Vec<Mark> {
    let mut columns: Vec<(f64, Vec<f64>)> = Vec::new();
    for run in series(point, statistic) {
        for (position, windows) in run.chunks(windows_per_mark).enumerate() {
            if position == columns.len() {
                columns.push((f64::MIN, Vec::new()));
            }
            let (time, values) = &mut columns[position];
            *time = time.max(windows[windows.len() - 1].time);
            values.extend(pooled(windows));
        }
    }
    columns.into_iter().map(|(x, values)| Mark { x, y: estimate(&values) }).collect()
}

/// The figure that one long window would have had.
fn pooled(windows: &[Window]) -> Option<f64> {
    let (mut sum, mut total) = (0.0, 0.0);
    for window in windows {
        let Some(value) = window.mean.or(window.rate) else { continue };
        let length = window.start.map(|start| window.time - start);
        let weight = window.mean.and(window.count).or(length).filter(|&it| it > 0.0).unwrap_or(1.0);
        (sum, total) = (sum + value * weight, total + weight);
    }
    Some(sum / total).filter(|mean| mean.is_finite())
}

/// The average, with Student's interval.
fn estimate(values: &[f64]) -> Estimate {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let half = distrs::StudentsT::ppf(0.975, count - 1.0) * (variance / count).sqrt();
    Estimate {
        mean: mean.is_finite().then_some(mean),
        ci95: half.is_finite().then_some([mean - half, mean + half]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_pool_by_their_counts_and_an_empty_one_is_no_zero() {
        let window = |count, mean| Window { start: None, time: 1.0, count, mean, rate: None };
        let windows =
            [window(Some(3.0), Some(1.0)), window(Some(1.0), Some(5.0)), window(Some(0.0), None)];
        assert_eq!(pooled(&windows), Some(2.0));
        assert_eq!(pooled(&windows[2..]), None);
    }

    #[test]
    fn the_interval_is_students() {
        let [low, high] = estimate(&[1.0, 2.0, 3.0]).ci95.unwrap();
        assert!((high - 4.4841).abs() < 1e-3 && (low + 0.4841).abs() < 1e-3, "{low} {high}");
        assert!(estimate(&[1.0]).ci95.is_none() && estimate(&[]).mean.is_none());
    }
}
