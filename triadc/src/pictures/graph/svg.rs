//! Draws a diagram as SVG.

use super::geometry::{Area, LINE_HEIGHT, LOOP_HEIGHT, Layout, Point, Route, point, text_size};
use super::{Diagram, Link, MAX_LINE, Node, Outline, layered, spatial};
use crate::pictures::markup::{Markup, markup, shortened};

const MARGIN: f64 = 20.0;
const HEADING_HEIGHT: f64 = 52.0;
const INK: &str = "#1c2530";
const SOFT: &str = "#59636e";
const POLE: &str = "#0b63b6";
const CANCEL: &str = "#b3261e";

impl Diagram {
    /// The text of an `.svg` file. The diagram must be [readable](Self::is_readable).
    pub fn svg(&self) -> String {
        if !self.is_spatial() {
            return self.draw(layered::layout(self));
        }
        let flat = self.flattened();
        flat.draw(spatial::layout(&flat))
    }

    fn draw(&self, mut layout: Layout) -> String {
        for (link, route) in self.links.iter().zip(&mut layout.routes) {
            if link.from == link.to {
                *route = self.loop_route(link, layout.nodes[link.from]);
            }
        }
        let extent = self.extent(&layout);
        let heading = [(&self.title, 18.0), (&self.caption, 12.0)];
        let heading = heading.map(|(line, size)| text_size(std::slice::from_ref(line), size));
        let width = extent.size.x.max(heading[0].x).max(heading[1].x) + 2.0 * MARGIN;
        let height = extent.size.y + HEADING_HEIGHT + 2.0 * MARGIN;
        let shift = point((width - extent.size.x) / 2.0, MARGIN + HEADING_HEIGHT) - extent.corner();

        let links = || self.links.iter().zip(&layout.routes);
        let clusters = self.clusters.iter().zip(&layout.clusters);
        let parts = (clusters.map(|(cluster, &area)| frame(&cluster.name, area)))
            .chain(links().map(|(link, route)| line(link, &route.points)))
            .chain(self.nodes.iter().zip(&layout.nodes).map(|(node, &centre)| shape(node, centre)))
            .chain(links().map(|(link, route)| labels(link, route)));
        let page = markup!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="Helvetica, Arial, sans-serif" font-size="11">
<title>{2}</title>
<rect width="100%" height="100%" fill="#fff"/>
<text x="{4}" y="32" font-size="17" font-weight="bold" fill="{5}">{2}</text>
<text x="{4}" y="51" font-size="12" fill="{6}">{3}</text>
<g transform="translate({7} {8})" text-anchor="middle">
{9}</g>
</svg>
"##,
            width.ceil(),
            height.ceil(),
            shortened(&self.title, MAX_LINE),
            self.caption,
            MARGIN,
            INK,
            SOFT,
            shift.x,
            shift.y,
            parts.collect::<Markup>()
        );
        page.0
    }

    fn loop_route(&self, link: &Link, centre: Point) -> Route {
        let node = &self.nodes[link.from];
        let side = if link.hangs() { 1.0 } else { -1.0 };
        let reach = node.size().y / 2.0 + LOOP_HEIGHT;
        let corner = |x: f64| centre + point(x, side * reach);
        let foot = |x: f64| node.exit(centre, corner(x));
        let label = centre + point(0.0, side * (reach + link.label_sizes()[1].y / 2.0 + 1.0));
        Route {
            points: vec![foot(-20.0), corner(-20.0), corner(20.0), foot(20.0)],
            labels: [label; 3],
        }
    }

    fn extent(&self, layout: &Layout) -> Area {
        let nodes = self.nodes.iter().zip(&layout.nodes).map(|(it, &centre)| (centre, it.size()));
        let links = self.links.iter().zip(&layout.routes).flat_map(|(link, route)| {
            let points = route.points.iter().map(|&it| (it, Point::default()));
            points.chain(route.labels.into_iter().zip(link.label_sizes()).filter(|it| it.1.x > 0.0))
        });
        let areas = nodes.chain(links).map(|(centre, size)| Area { centre, size });
        Area::around(areas.chain(layout.clusters.iter().copied()))
    }
}

fn rectangle(area: Area, paint: Markup) -> Markup {
    let (corner, size) = (area.corner(), area.size);
    markup!(
        r#"<rect x="{}" y="{}" width="{}" height="{}" rx="5" {}/>"#,
        corner.x,
        corner.y,
        size.x,
        size.y,
        paint
    )
}

/// Lines of text around a centre, each with the attributes that `style` gives it.
fn text(lines: &[String], centre: Point, style: impl Fn(usize) -> Markup) -> Markup {
    let top = centre.y - (lines.len() as f64 - 1.0) * LINE_HEIGHT / 2.0 + 4.0;
    let lines = lines.iter().enumerate().map(|(at, line)| {
        let y = top + at as f64 * LINE_HEIGHT;
        markup!(
            r#"<text x="{}" y="{}" {}>{}</text>"#,
            centre.x,
            y,
            style(at),
            shortened(line, MAX_LINE)
        )
    });
    lines.collect()
}

fn frame(name: &str, area: Area) -> Markup {
    let paint = markup!(r##"fill="{}" fill-opacity=".06" stroke="#aab3bd""##, SOFT);
    let Point { x, y } = area.corner() + point(8.0, 16.0);
    markup!(
        "<g class=\"cluster\">{}<text x=\"{}\" y=\"{}\" text-anchor=\"start\" font-size=\"12\" font-weight=\"bold\" fill=\"{}\">{}</text></g>\n",
        rectangle(area, paint),
        x,
        y,
        SOFT,
        shortened(name, MAX_LINE)
    )
}

fn shape(node: &Node, centre: Point) -> Markup {
    let (size, paint) = (node.size(), markup!(r#"fill="{}" stroke="{}""#, node.fill, SOFT));
    let sheet =
        |depth: f64| rectangle(Area { centre: centre + point(depth, depth), size }, paint.clone());
    let outline = match node.outline {
        Outline::Box => sheet(0.0),
        Outline::Stack => [2.0, 0.0, -2.0].into_iter().map(sheet).collect(),
        Outline::Oval => {
            let Point { x, y } = size * 0.5;
            markup!(
                r#"<ellipse cx="{}" cy="{}" rx="{}" ry="{}" {}/>"#,
                centre.x,
                centre.y,
                x,
                y,
                paint
            )
        }
    };
    let style = |line| match line {
        0 => markup!(r#"font-size="13" font-weight="bold" fill="{}""#, INK),
        _ => markup!(r#"fill="{}""#, SOFT),
    };
    let name = if node.outline == Outline::Stack { &node.lines[0] } else { &node.id };
    markup!(
        "<g class=\"node\"><title>{}</title>{}{}</g>\n",
        name,
        outline,
        text(&node.lines, centre, style)
    )
}

/// A curve through the midpoints of the control polygon, with an arrowhead if it goes one way.
fn line(link: &Link, points: &[Point]) -> Markup {
    let pair = |it: Point| markup!("{} {}", it.x, it.y);
    let last = points.len() - 1;
    let curves = (1..last).map(|at| {
        let end =
            if at + 1 == last { points[last] } else { points[at].towards(points[at + 1], 0.5) };
        // A long stretch stays straight, so that its labels stay on it.
        let near = |other: Point| {
            points[at] + (other - points[at]).direction() * (other - points[at]).length().min(40.0)
        };
        let begin = if at == 1 { points[0] } else { points[at].towards(points[at - 1], 0.5) };
        markup!("L{}Q{} {}", pair(near(begin)), pair(points[at]), pair(near(end)))
    });
    let colour = if link.is_dashed { CANCEL } else { SOFT };
    let tip = points[last];
    let back = (points[last - 1] - tip).direction();
    let wing = |side: f64| pair(tip + back * 9.0 + point(back.y, -back.x) * side);
    let head =
        markup!(r#"<path d="M{}L{}L{}Z" fill="{}"/>"#, pair(tip), wing(3.5), wing(-3.5), colour);
    markup!(
        "<g class=\"link\"><path d=\"M{}{}L{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.2\"{}/>{}</g>\n",
        pair(points[0]),
        curves.collect::<Markup>(),
        pair(tip),
        colour,
        Markup(if link.is_dashed { r#" stroke-dasharray="5 4""# } else { "" }.into()),
        if link.is_two_way { Markup::default() } else { head }
    )
}

fn labels(link: &Link, route: &Route) -> Markup {
    let colours = [POLE, if link.is_dashed { CANCEL } else { INK }, POLE];
    let (lines, sizes) = (link.labels(), link.label_sizes());
    let labels = (0..3).filter(|&at| !lines[at].is_empty()).map(|at| {
        let area = Area { centre: route.labels[at], size: sizes[at] - point(4.0, 2.0) };
        let words = text(lines[at], area.centre, |_| markup!(r#"fill="{}""#, colours[at]));
        markup!("{}{}\n", rectangle(area, markup!(r##"fill="#fff""##)), words)
    });
    labels.collect()
}
