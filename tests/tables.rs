//! `read_csv` and `loadtxt` on files as people save them.

use arrlang::Engine;

const SHOW: &str = "def show(table):
    return repr({name: column if isinstance(column, list) else column.tolist() for name, column in table.items()})";

/// The value of `code`, in which `path` names a file with this content, or the error's text.
fn with_file(content: impl AsRef<[u8]>, code: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    std::fs::write(&path, content).unwrap();
    let mut engine = Engine::builder().allow_read(folder.path()).build();
    engine.set("path", path.to_str().unwrap()).unwrap();
    engine.eval(&format!("{SHOW}\n{code}")).map_err(|error| error.to_string())
}

#[track_caller]
fn reads(content: impl AsRef<[u8]>, arguments: &str, wanted: &str) {
    assert_eq!(with_file(content, &format!("show(read_csv(path, {arguments}))")).as_deref(), Ok(wanted));
}

#[track_caller]
fn refuses(content: impl AsRef<[u8]>, parts: &[&str]) {
    let message = with_file(content, "show(read_csv(path))").unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn an_ordinary_file_gives_the_columns_of_a_clean_one() {
    let ways = [
        "town,rain,people\nSt Ives,2.5,1200300\nBodø,,-4\n",
        "\u{feff}town,rain,people\r\nSt Ives,2.5,1200300\r\nBodø,NA,-4",
        "town\train\tpeople\rSt Ives\t2.5\t1,200,300\rBodø\t#N/A\t−4\r",
        "town;rain;people\nSt Ives;2,5;1.200.300\nBodø;;-4\n",
        "sep=|\ntown|rain|people\nSt Ives|2,5|1\u{a0}200\u{a0}300\nBodø||-4\n",
        "town, rain, people\n \"St Ives\" , 2.5, \"1,200,300\"\n Bodø , , -4\n",
        "Rain, by town\nMarch 2024\n\ntown,rain,people\nSt Ives,2.5,1200300\nBodø,,-4\n",
        "Rain, by town, in mm\n\ntown,rain,people\nSt Ives,2.5,1200300\nBodø,,-4\n",
        ",Rain,,,\n,Year:,2024,,\n,,,,\n,town,rain,people,\n,St Ives,2.5,1200300,\n,Bodø,,-4,\n,,,,\n",
        "# Rain\n# by town, in mm, in March\ntown,rain,people\nSt Ives,2.5,1200300\nBodø,,-4\n",
        "Site:,Coast,north\nMonth:,March,wet\n\ntown,rain,people\nSt Ives,2.5,1200300\nBodø,,-4\n",
        "# town rain people\n\"St Ives\" 2.5 1200300\nBodø NA -4\n",
        "town,rain,people\nSt Ives,2.5,1200300,\nBodø,,-4,\n",
        "town,rain,people,\nSt Ives,2.5,1200300\nBodø,,-4\n",
        "\n\ntown,rain,people\r\r\nSt Ives,2.5,1200300\r\r\nBodø,,-4\r\r\n",
        "town       rain  people\n\"St Ives\"  2.5   1200300\nBodø       NA    -4\n",
        "town     rain  people\r\nSt Ives  2.5   1200300\r\nBodø     NA    -4\r\n",
        "# town,rain,people\nSt Ives,2.5,1200300\nBodø,,-4\n",
        "# town\train\tpeople\nSt Ives\t2.5\t1200300\nBodø\t\t-4\n",
        "town,rain,people\nSt Ives,+002.50,+01200300\nBodø,,-00000004\n",
    ];
    let wanted = "{'town': ['St Ives', 'Bodø'], 'rain': [2.5, nan], 'people': [1200300, -4]}";
    for content in ways {
        assert_eq!(with_file(content, "show(read_csv(path))").as_deref(), Ok(wanted), "{content:?}");
    }
    let wide: Vec<u8> = ways[1].encode_utf16().flat_map(u16::to_be_bytes).collect();
    reads(wide, "", wanted);
    reads(b"town,rain,people\nSt Ives,2.5,1200300\nBod\xf8,,-4\n", "encoding='latin-1'", wanted);
}

#[test]
fn no_cell_is_dropped_or_changed() {
    reads("a,b\n007,9223372036854775808\n1,2\n", "", "{'a': ['007', '1'], 'b': ['9223372036854775808', '2']}");
    reads("a,b\n9007199254740993,NA\n,US\n", "", "{'a': ['9007199254740993', ''], 'b': ['NA', 'US']}");
    reads("a,b\n\"Big\" Al,5\"\n\"x\r\ny\",\"\"\"\"\n", "", r#"{'a': ['"Big" Al', 'x\ny'], 'b': ['5"', '"']}"#);
    reads("t,v\ns,m\n1,2\n", "", "{'t': ['s', '1'], 'v': ['m', '2']}");
    reads("a,b\n\"1,5\",0.5\n", "", "{'a': ['1,5'], 'b': [0.5]}");
    reads(",x\n0,1.234\n", "", "{'': [0], 'x': [1.234]}");
    reads("land,2019,2020\nPeru,1,2\n", "", "{'land': ['Peru'], '2019': [1], '2020': [2]}");
    reads("full name\nRoom 12\nRoom 14\n", "", "{'full name': ['Room 12', 'Room 14']}");
    reads("a,b\n", "", "{'a': [], 'b': []}");
}

#[test]
fn a_single_column_keeps_its_name_and_its_quoted_gaps() {
    reads("level\n1.5\n\"\"\n\n3.5\n\"\"", "", "{'level': [1.5, nan, 3.5, nan]}");
    reads("level\r\n\"\"\r\n2\r\n", "", "{'level': [nan, 2.0]}");
    reads("name\nash\n\"\"\nelm\n", "", "{'name': ['ash', '', 'elm']}");
    reads("# level\n1\n2\n", "", "{'level': [1, 2]}");
    reads("# of trees\n1\n2\n", "", "{'# of trees': [1, 2]}");
}

#[test]
fn columns_that_are_lined_up_with_spaces_are_parted() {
    reads("name    score\nalder   2.5\nbirch   4.0\n", "", "{'name': ['alder', 'birch'], 'score': [2.5, 4.0]}");
    reads("  n  tree\n  1  red oak\n 20  elm\n", "", "{'n': [1, 20], 'tree': ['red oak', 'elm']}");
    reads("tree  bark\noak   rough\nbeech smooth\n", "", "{'tree': ['oak', 'beech'], 'bark': ['rough', 'smooth']}");
    reads("note\nDone.  Go on\nStop\n", "", "{'note': ['Done.  Go on', 'Stop']}");
}

#[test]
fn only_latin_1_and_windows_1252_have_the_high_bytes() {
    reads(b"sign\n\x80\n", "encoding='cp1252'", "{'sign': ['€']}");
    reads(b"sign\n\x80\n", "encoding='latin-1'", r"{'sign': ['\x80']}");
    assert!(with_file(b"sign\n\x80\n", "read_csv(path, encoding='ascii')").unwrap_err().contains("line 2"));
}

#[test]
fn remarks_are_told_from_names() {
    reads("Name:,Score:\nAda,absent\nBob,3\n", "", "{'Name:': ['Ada', 'Bob'], 'Score:': ['absent', '3']}");
    reads("# run 5\n# t v\n1 2\n3 4\n", "", "{'t': [1, 3], 'v': [2, 4]}");
}

#[test]
fn doubt_is_an_error_that_one_argument_settles() {
    let cases = [
        ("a;b\n1;2\n1,234;5\n", "line 3", "decimal=','", "{'a': [1.0, 1.234], 'b': [2, 5]}"),
        ("a;b\n1.234;5\n", "line 2", "decimal=','", "{'a': [1234], 'b': [5]}"),
        ("a\n\"1,234\"\n", "line 2", "decimal='.'", "{'a': [1234]}"),
        ("a;b\n1.5;1\n2,5;2\n", "line 3", "decimal='.'", "{'a': ['1.5', '2,5'], 'b': [1, 2]}"),
        ("1,x\n2,y\n", "line 1", "names=['n', 's']", "{'n': [1, 2], 's': ['x', 'y']}"),
        (" 0   0\n 2   4\n", "line 1", "names=['x', 'y']", "{'x': [0, 2], 'y': [0, 4]}"),
        ("0.5 1\n2.5 4\n", "line 1", "names=['x', 'y']", "{'x': [0.5, 2.5], 'y': [1, 4]}"),
        ("ash   1\nelm   4\n", "line 1", "names=['x', 'y']", "{'x': ['ash', 'elm'], 'y': [1, 4]}"),
        ("tags\na|b\nc|d\n", "line 2", "delimiter=','", "{'tags': ['a|b', 'c|d']}"),
        ("tags\na;b\nc;d\n", "line 2", "skiprows=1", "{'a': ['c'], 'b': ['d']}"),
        ("10,20\n1,2\n", "line 1", "skiprows=0", "{'10': [1], '20': [2]}"),
        ("a,a\n1,2\n", "line 1", "names=['a', 'b'], skiprows=1", "{'a': [1], 'b': [2]}"),
        ("a,b;c\nd,e;f\n", "line 1", "delimiter=';'", "{'a,b': ['d,e'], 'c': ['f']}"),
        ("a,b\n1,2\n3,4\n\nSource: us\n", "line 5", "skipfooter=1", "{'a': [1, 3], 'b': [2, 4]}"),
        ("a,b\n1,\"x\n2,y\n", "line 2", "quotechar=None", r#"{'a': [1, 2], 'b': ['"x', 'y']}"#),
        (
            "k,v\na,?\n\nb,x\nc,1\nd,2\n",
            "line 4",
            "skiprows=0",
            "{'k': ['a', 'b', 'c', 'd'], 'v': ['?', 'x', '1', '2']}",
        ),
        (
            "a,b,\nx,ill,note\ny,3,\nz,4,\n",
            "line 2",
            "skiprows=1",
            "{'x': ['y', 'z'], 'ill': [3, 4], 'note': [nan, nan]}",
        ),
        ("a b c\n1 2 3\n4 5 6\n7 8\n", "line 4", "skipfooter=1", "{'a': [1, 4], 'b': [2, 5], 'c': [3, 6]}"),
        ("# t v\n1 2\n3 4\n# the end\n", "line 4", "skipfooter=1", "{'t': [1, 3], 'v': [2, 4]}"),
        ("a,b\nc,d,e\nf,g,h\n", "line 2", "skiprows=1", "{'c': ['f'], 'd': ['g'], 'e': ['h']}"),
    ];
    for (content, line, arguments, wanted) in cases {
        refuses(content, &["ValueError", line, &arguments[..=arguments.find('=').unwrap()]]);
        reads(content, arguments, wanted);
    }
    refuses(b"a\n1\n\xe9\n", &["line 3", "encoding="]);
    refuses("a,b\r\n\"x\r\ny\",1\r\n\r\n1,2,3\r\n4,5\r\n", &["line 5 has 3 cells"]);
    refuses("", &["no header"]);
}

#[test]
fn the_end_of_a_long_file_can_change_how_its_start_is_read() {
    let rows: String = (0..12_000).map(|row| format!("{row};{row};1,250;\"line\n;{row}\"\n")).collect();
    let code =
        "t = read_csv(path); repr([t['id'][1], float(t['n'].sum()), float(t['x'][0]), t['note'][-2], len(t['note'])])";
    let read = with_file(format!("id;n;x;note\n{rows}07;0,5;2,5;end\n"), code);
    assert_eq!(read.as_deref(), Ok(r"['1', 71994000.5, 1.25, 'line\n;11999', 12001]"));
    refuses(format!("id;n;x;note\n{rows}1;2\n"), &["line 24002 "]);
}

#[test]
fn loadtxt_reads_a_long_file_in_pieces_and_counts_its_lines() {
    let rows: String = (0..20_000).map(|row| format!("{row}, -{row}.5 ,name {row} # é\r\n")).collect();
    let call = "a = loadtxt(path, delimiter=',', usecols=(1, 0), skiprows=1";
    let sums =
        |content: &str, more: &str| with_file(content, &format!("{call}{more}); repr([len(a), *a.sum(0).tolist()])"));
    assert_eq!(sums(&format!("head\n{rows}\u{a0}1,1,é\n"), "").as_deref(), Ok("[20001, -199999999.0, 199990001.0]"));
    let broken = format!("head\n{rows}1,x,y\n");
    assert!(sums(&broken, "").unwrap_err().contains("\"x\" to float64 in line 20002, column 2"));
    assert_eq!(sums(&broken, ", max_rows=20000").as_deref(), Ok("[20000, -200000000.0, 199990000.0]"));
    let ragged = with_file("1 2\n".repeat(40_000) + "1 2 3\n", "str(loadtxt(path, dtype=int8))");
    assert!(ragged.unwrap_err().contains("line 40001 has 3 columns"));
}

/// The message of the error that `read_csv` gives with these arguments.
fn refusal(content: &str, arguments: &str) -> String {
    with_file(content, &format!("show(read_csv(path, {arguments}))")).unwrap_err()
}

fn dates(cells: &str, arguments: &str) -> Result<String, String> {
    let read = format!("read_csv(path, delimiter=';', parse_dates=['day'], {arguments})['day']");
    with_file(
        format!("day;n\n{}", cells.replace('|', ";1\n") + ";1\n"),
        &format!("' '.join({read}.astype('M8[m]').astype(str))"),
    )
}

#[test]
fn a_column_of_dates_is_settled_by_any_one_cell_or_by_dayfirst() {
    let april = Ok("2024-04-03T00:00 NaT 2024-04-25T20:05".to_owned());
    assert_eq!(dates("03/04/2024||25/04/2024 20:05", ""), april);
    assert_eq!(dates("4/3/24|NA|4/25/24 8:05 PM", ""), april);
    assert_eq!(dates("3 Apr 2024|?|2024-04-25T20:05", "na_values='?'"), april);
    assert_eq!(dates("03.04.2024", "dayfirst=True").unwrap(), "2024-04-03T00:00");
    assert_eq!(dates("03.04.2024", "dayfirst=False").unwrap(), "2024-03-04T00:00");
    assert_eq!(dates("04/04/2024|2024-01-01", "").unwrap(), "2024-04-04T00:00 2024-01-01T00:00");
    assert_eq!(dates("0001-01-01|9999-12-31", "").unwrap(), "0001-01-01T00:00 9999-12-31T00:00");
    assert_eq!(dates("24/01/05", "dayfirst=True").unwrap(), "2005-01-24T00:00");
    // The cell that settles it is in another piece than the first.
    assert!(dates(&("03/04/2024|".repeat(30_000) + "04/25/2024"), "").unwrap().starts_with("2024-03-04"));
}

#[test]
fn a_date_that_is_in_doubt_is_an_error_that_says_why() {
    let cases = [
        ("03/04/2024", "", "\"03/04/2024\" in line 2 may have the day or the month first"),
        ("25/04/2024|04/25/2024", "", "both \"25/04/2024\" in line 2 and \"04/25/2024\" in line 3"),
        ("03/04/2024|04/25/2024", "dayfirst=True", "line 3 is not a date in the order that dayfirst= gives"),
        ("2024-01-01 08:00|2024-01-01 08:00Z", "", "all times must have a zone, or none"),
        ("2024-01-01|45385", "", "\"45385\" in line 3 is not a date"),
        ("24/01/05|24/02/07", "", "\"24/01/05\" in line 2 may start or end with its year"),
        ("2023-02-29", "", "\"2023-02-29\" in line 2 is not a date"),
    ];
    for (cells, arguments, cause) in cases {
        let message = dates(cells, arguments).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn keywords_choose_columns_gaps_and_dtypes() {
    let table = "id,v,note,ok\n007,-999.0,a,true\n12,err,-999,False\n";
    reads(table, "usecols=['note', 0]", "{'id': ['007', '12'], 'note': ['a', '-999']}");
    reads(table, "usecols=[1, 2], na_values=[-999, 'err']", "{'v': [nan, nan], 'note': ['a', '']}");
    reads(table, "usecols=[1, 2], na_values={'v': 'err'}", "{'v': [-999.0, nan], 'note': ['a', '-999']}");
    reads(table, "usecols=[0, 3], dtype={'id': 'u1', 'ok': bool}", "{'id': [7, 12], 'ok': [True, False]}");
    reads("a;b\n1,234;x\n", "usecols=['b']", "{'b': ['x']}");
    reads("n\n18446744073709551615\n", "dtype='u8'", "{'n': [18446744073709551615]}");
    assert!(refusal(table, "dtype={'v': float}").contains("\"err\" in line 3 is not a number"));
    assert!(refusal("n\n1\n300\n", "dtype='i1'").contains("row 2 has 300"));
    assert!(refusal("n,m\n1.5,1\n,2\n", "dtype=int").contains("row 1 has 1.5"));
    assert!(refusal("v\n1\n1e10\n", "dtype='f2'").contains("row 2 has 10000000000"));
    assert!(refusal("c\nabcdef\n", "dtype='U3'").contains("row 1 has abcdef"));
    assert!(refusal("d\n1500-01-01\n", "dtype='M8[ns]'").contains("row 1 has 1500-01-01"));
    reads(
        "n,d\n1,2024-01-02\n",
        "usecols=['d'], parse_dates=[0], sep=','",
        "{'d': [datetime.datetime(2024, 1, 2, 0, 0)]}",
    );
    assert!(refusal(table, "usecols=['ide']").contains("there is no column \"ide\""));
}

#[test]
fn comments_and_bad_lines_are_passed_over_when_asked() {
    let table = "# by hand\nname,n # units\n\"no. #1\",1# first\n5\" nail,2 # it's short\n\"a\n#b\",3\n";
    reads(table, "comment='#'", r#"{'name': ['no. #1', '5" nail', 'a\n#b'], 'n': [1, 2, 3]}"#);
    reads("a,b\n1,2\n3,4,5\n6\n7,8,\n9,10\n", "on_bad_lines='skip'", "{'a': [1, 6, 9], 'b': [2.0, nan, 10.0]}");
}

#[test]
fn a_text_column_is_a_list_that_gives_and_takes_masks() {
    let code = "t = read_csv(path); s, v = t['s'], t['v']
s[v == 4] = 'new'
repr((v[s == 'ok'].sum(), ('ok' != s).tolist(), s[v > 1], s.copy()[1:][where([True, False])] == 'bad', s == list(s), type(s), s + ['x']))";
    let wanted = "(np.int64(1), [False, True, True], ['bad', 'new'], array([ True]), True, <class 'list'>, ['ok', 'bad', 'new', 'x'])";
    assert_eq!(with_file("s,v\nok,1\nbad,2\nok,4\n", code).as_deref(), Ok(wanted));
}
