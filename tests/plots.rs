//! What figures show. `tests/golden/plots` compares limits, ticks and counts with matplotlib's.
#![cfg(feature = "plot")]

use arrlang::{Engine, ErrorKind};

const BLUE: [u8; 3] = [31, 119, 180];
const WHITE: [u8; 3] = [255; 3];
/// A picture of 100 by 100 pixels that shows x and y from 0 to 10, and nothing else.
const BARE: &str = "ax = plt.figure(figsize=(1, 1)).add_axes((0, 0, 1, 1)); ax.axis('off'); ax.axis((0, 10, 0, 10))";

fn saved(code: &str, name: &str) -> arrlang::Result<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let mut engine = Engine::builder().allow_write(folder.path()).max_memory(200 << 20).build();
    engine.set("path", path.to_str().unwrap())?;
    engine.eval::<()>(&format!("import matplotlib.pyplot as plt\n{code}\nplt.savefig(path)"))?;
    Ok(std::fs::read(path).unwrap())
}

fn svg(code: &str) -> String {
    String::from_utf8(saved(code, "figure.svg").unwrap()).unwrap()
}

/// The colours at some points of the data.
fn colors_at<const N: usize>(code: &str, points: [(f64, f64); N]) -> [[u8; 3]; N] {
    let file = saved(&format!("{BARE}\n{code}"), "figure.png").unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; 100 * 100 * 4];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().width, 100);
    points
        .map(|(x, y)| pixels[4 * (100 * (100.0 - 10.0 * y) as usize + (10.0 * x) as usize)..][..3].try_into().unwrap())
}

/// The text of each label, in the order of drawing.
fn labels(svg: &str) -> Vec<&str> {
    svg.lines().filter(|line| line.starts_with("<text")).filter_map(|line| line.split(['>', '<']).nth(2)).collect()
}

#[test]
fn nan_leaves_a_gap_in_short_and_long_lines() {
    for count in [11, 50_001] {
        let code = format!("x = linspace(0, 10, {count}); ax.plot(x, where(abs(x - 5) < 1, nan, x), lw=4)");
        assert_eq!(colors_at(&code, [(2.0, 2.0), (5.0, 5.0), (8.0, 8.0), (2.0, 8.0)]), [BLUE, WHITE, BLUE, WHITE]);
    }
}

#[test]
fn what_lies_far_outside_the_view_is_cut() {
    let code = "ax.plot([5, 5], [-1e300, 1e300], lw=4); ax.fill([-1e200, 2, 2], [5, -1e200, 1e200], 'r')";
    assert_eq!(colors_at(code, [(5.0, 3.0), (1.0, 5.0), (8.0, 5.0)]), [BLUE, [255, 0, 0], WHITE]);
}

#[test]
fn markers_images_and_bands_have_their_colours_in_their_places() {
    let dots = "ax.scatter([2, 8, nan], [2, 8, 5], c=[0, 1, 1], cmap='bwr')";
    assert_eq!(colors_at(dots, [(2.0, 2.0), (8.0, 8.0), (5.0, 5.0)]), [[0, 0, 255], [255, 0, 0], WHITE]);
    let image = "ax.imshow([[0, nan], [1, 1]], cmap='bwr', extent=(0, 10, 0, 10))";
    assert_eq!(colors_at(image, [(2.0, 8.0), (8.0, 8.0), (2.0, 2.0)]), [[0, 0, 255], WHITE, [255, 0, 0]]);
    let shapes = "from matplotlib.collections import PatchCollection
ax.add_collection(PatchCollection([plt.Circle((2, 2), 1, fc='r'), plt.Rectangle((7, 7), 2, 2)], match_original=True))";
    assert_eq!(colors_at(shapes, [(2.0, 2.0), (8.0, 8.0), (5.0, 5.0)]), [[255, 0, 0], BLUE, WHITE]);
    let bands = "x, y = mgrid[0:11, 0:11]; ax.contourf(x, y, hypot(x - 5, y - 5), [1, 2, 4], colors=['r', 'b'])";
    assert_eq!(
        colors_at(bands, [(5.0, 5.0), (6.5, 5.0), (5.0, 8.0), (1.0, 1.0)]),
        [WHITE, [255, 0, 0], [0, 0, 255], WHITE]
    );
}

#[test]
fn every_row_and_column_of_a_shrunken_image_counts_equally() {
    // A pixel covers ten cells each way, so a white line on black makes it a tenth as bright.
    for at in [500, 504, 509] {
        for draw in
            ["imshow(z, cmap='gray'", "imshow(dstack([z] * 3)", "imshow(z, cmap='gray', interpolation='bilinear'"]
        {
            let code = format!("z = zeros((1000, 1000)); z[{at}] = z[:, {at}] = 1; ax.{draw}, extent=(0, 10, 0, 10))");
            let [row, column, beside] = colors_at(&code, [(2.0, 4.95), (5.05, 2.0), (5.15, 4.85)]);
            assert!(row[0].abs_diff(25) <= 1 && column[0].abs_diff(25) <= 1, "{code}: {row:?} {column:?}");
            assert_eq!(beside, [0; 3], "{code}");
        }
    }
}

#[test]
fn a_row_counts_at_the_crowded_end_of_a_log_axis() {
    // The mean row is 4 pixels high, but the last three share the top pixel.
    for row in [23, 24] {
        let image = "ax.imshow(z, cmap='gray', origin='lower', aspect='auto', extent=(0, 10, 1e-3, 100))";
        let code = format!("z = zeros((25, 2)); z[{row}] = 1; {image}; ax.set_yscale('log'); ax.set_ylim(1e-3, 100)");
        let [top] = colors_at(&code, [(5.0, 9.95)]);
        assert!((60..130).contains(&top[0]), "{code}: {top:?}");
    }
}

#[test]
fn labels_stay_text_in_an_svg() {
    let picture = svg("plt.title('</text><script>&\\x1b'); plt.xlabel(r'$\\alpha_1$ costs \\$5')");
    assert!(labels(&picture).contains(&"&lt;/text&gt;&lt;script&gt;&amp;\u{fffd}"), "{picture}");
    assert!(picture.contains(">α</tspan>") && picture.contains(" costs $5<"), "{picture}");
}

#[test]
fn ticks_are_round_and_their_labels_make_room() {
    assert_eq!(
        labels(&svg("plt.plot([-0.13, 0.52]); plt.xticks([])")),
        ["−0.1", "0.0", "0.1", "0.2", "0.3", "0.4", "0.5"]
    );
    assert_eq!(labels(&svg("plt.plot([1e6 - 1, 1e6 + 1]); plt.xticks([])")).last(), Some(&"+1000000"));
    let between = svg("plt.semilogx([1, 10]); plt.xticks([10 ** 0.6]); plt.yticks([])");
    assert_eq!(labels(&between), ["3.98×10"]);
    let names = svg("plt.bar([f'a rather long name {n}' for n in range(8)], range(8)); plt.yticks([])");
    assert_eq!(names.matches("rotate(-45 ").count(), 8);
    let numbers = svg("plt.xticks(range(200)); plt.yticks([])");
    assert!((10..25).contains(&labels(&numbers).len()), "{:?}", labels(&numbers));
}

#[test]
fn what_would_change_the_data_is_never_ignored() {
    let kind = |code| saved(code, "figure.png").unwrap_err().kind();
    assert_eq!(kind("plt.plot([1], data={})"), ErrorKind::Attribute);
    assert_eq!(kind("plt.plot([1, 2], [1])"), ErrorKind::Value);
    assert_eq!(kind("plt.subplot(projection='3d')"), ErrorKind::Exception);
    assert_eq!(saved("plt.plot([1])", "figure.pdf").unwrap_err().kind(), ErrorKind::Value);
}

#[test]
fn a_picture_is_charged_before_it_is_made() {
    let kind = |code| saved(code, "figure.png").unwrap_err().kind();
    assert_eq!(kind("plt.figure(figsize=(100, 100))"), ErrorKind::MemoryLimit);
    assert_eq!(kind("plt.figure(figsize=(1e9, 1))"), ErrorKind::Value);
}
