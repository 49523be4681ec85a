//! Saves and loads where the path is not a plain file of one's own.

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

use super::Folder;

const OLD: &str = "longer than what replaces it\n";

#[test]
fn standard_output_keeps_its_order_and_its_past() {
    let code =
        "print('a'); savetxt('/dev/stdout', [1], '%d'); print('b'); open('/dev/stdout', 'w').write('c\\n'); print('d')";
    let folder = Folder::new();
    folder.run(code).prints("a\n1\nb\nc\nd\n");
    folder.shell(r#""$ARR" -c "$CODE" > log; "$ARR" -c "$CODE" >> log"#, code).prints("");
    assert_eq!(folder.read("log"), "a\n1\nb\nc\nd\n".repeat(2));
}

#[test]
fn the_file_behind_standard_output_is_replaced_under_its_own_name() {
    let folder = Folder::new();
    folder.shell(r#""$ARR" -c "$CODE" > r.npy"#, "save('r', [1]); save('r', [2, 3])").prints("");
    folder.run("print(load('r.npy'))").prints("[2 3]\n");
    let code = "open('log', 'w').write('a'); open('log', 'w').write('b'); print(open('log').read())";
    folder.shell(r#""$ARR" -c "$CODE" >> log"#, code).prints("");
    assert_eq!(folder.read("log"), "bb\n");
    folder.shell(r#""$ARR" -c "$CODE" >> log"#, "savetxt('log', [1], '%d'); print('after')").prints("");
    assert_eq!(folder.read("log"), "1\nafter\n");
}

#[test]
fn a_file_behind_a_descriptor_stays_the_same_file() {
    let folder = Folder::new();
    folder.write("held", OLD);
    folder.shell(r#"exec 3<> held; "$ARR" -c "$CODE"; cat <&3"#, "savetxt('/dev/fd/3', [1], '%d')").prints("1\n");
}

#[test]
fn the_scripts_own_handles_follow_a_save() {
    let code = "
log = open('log', 'a')
savetxt('log', [1, 2], '%d')
log.write('done')
print(open('log').read().split())
with open('both', 'w+') as both:
    savetxt(both.name, [3], '%d')
    try: savetxt(both.name, append(ones(10**5), nan), '%d')
    except ValueError: print(both.read().split())
savez('pack', x=[4]); pack = load('pack.npz'); savez('pack', y=[5, 6]); print(pack['x'])";
    for options in ["", "--allow-read . --allow-write ."] {
        let run = Folder::new().shell(&format!(r#""$ARR" {options} -c "$CODE""#), code);
        run.prints("['1', '2', 'done']\n['3']\n[4]\n");
    }
}

#[test]
fn hard_links_stay_and_a_failed_save_changes_none() {
    let folder = Folder::new();
    folder.write("a", OLD);
    fs::hard_link(folder.path("a"), folder.path("twin")).unwrap();
    folder.run("savetxt('a', append(ones(10**5), nan), '%d')").raises("ValueError");
    assert_eq!(folder.read("twin"), OLD);
    for rows in [1, 50] {
        folder.run(&format!("savetxt('a', ones({rows}), '%d')")).prints("");
        assert_eq!(folder.read("twin"), "1\n".repeat(rows));
    }
    assert_eq!(folder.names(), ["a", "twin"]);
}

#[test]
fn a_reader_keeps_the_old_contents_and_the_file_its_owner() {
    let folder = Folder::new();
    folder.write("a", OLD);
    // Only root can give a file away. For others, the owner to keep is their own.
    let _ = chown(folder.path("a"), Some(65534), Some(65534));
    let owner = || folder.path("a").metadata().map(|about| (about.uid(), about.gid())).unwrap();
    let before = owner();
    let reader = File::open(folder.path("a")).unwrap();
    folder.run("savetxt('a', [1], '%d')").prints("");
    assert_eq!((owner(), folder.read("a")), (before, "1\n".into()));
    assert_eq!(std::io::read_to_string(reader).unwrap(), OLD);
}

#[test]
fn extended_attributes_stay() {
    let folder = Folder::new();
    folder.write("a", OLD);
    let is_supported =
        rustix::fs::setxattr(folder.path("a"), "user.note", b"x", rustix::fs::XattrFlags::empty()).is_ok();
    folder.run("savetxt('a', [1], '%d')").prints("");
    assert_eq!(folder.read("a"), "1\n");
    assert_eq!(rustix::fs::getxattr(folder.path("a"), "user.note", &mut [0; 9]).is_ok(), is_supported);
}

#[test]
fn a_writable_file_in_a_closed_folder_is_written() {
    let folder = Folder::new();
    fs::create_dir(folder.path("d")).unwrap();
    folder.write("d/a.npz", OLD.repeat(99));
    fs::set_permissions(folder.path("d"), Permissions::from_mode(0o555)).unwrap();
    let code = "
try: savetxt('d/a.npz', [1, nan], '%d')
except ValueError: print(len(open('d/a.npz').readlines()))
savez('d/a.npz', x=[7]); print(load('d/a.npz')['x'])";
    // Root obeys permissions only once it has given up its powers.
    let line = r#"plain='setpriv --securebits +noroot'; $plain true 2> /dev/null || plain=; $plain "$ARR" -c "$CODE""#;
    let run = folder.shell(line, code);
    fs::set_permissions(folder.path("d"), Permissions::from_mode(0o755)).unwrap();
    run.prints("99\n[7]\n");
}

#[test]
fn a_trailing_slash_makes_no_file() {
    let folder = Folder::new();
    for options in ["", "--allow-write ."] {
        for code in ["savetxt('new/', [1])", "ones(1).tofile('new/')", "open('new/', 'w')"] {
            folder.shell(&format!(r#""$ARR" {options} -c "$CODE""#), code).raises("IsADirectoryError");
        }
    }
    assert!(folder.names().is_empty());
}

#[test]
fn arrays_and_tables_pass_through_pipes() {
    let folder = Folder::new();
    symlink("/dev/stdout", folder.path("out.npy")).unwrap();
    symlink("/dev/stdout", folder.path("out.npz")).unwrap();
    let piped = |writer: &str, reader| folder.shell(&format!(r#""$ARR" -c "{writer}" | "$ARR" -c "$CODE""#), reader);
    piped("save('out', arange(10**5))", "print(load('/dev/stdin').sum())").prints("4999950000\n");
    piped("arange(5).tofile('/dev/stdout')", "print(fromfile('/dev/stdin', int, offset=8))").prints("[1 2 3 4]\n");
    piped("print('t,v'); print('0,1.5')", "import sys; print(read_csv(sys.stdin)['v'])").prints("[1.5]\n");
    folder.run("print(fromfile('/dev/zero', 'u1', 3))").prints("[0 0 0]\n");
    folder.shell(r#""$ARR" -c "$CODE" | cat > a.npz"#, "savez('out', x=[7])").prints("");
    folder.run("print(load('a.npz')['x'])").prints("[7]\n");
}

#[test]
fn an_archive_can_be_read_as_a_stream() {
    let folder = Folder::new();
    for save in ["savez", "savez_compressed"] {
        folder.run(&format!("{save}('a', x=arange(10**5), y=[1])")).prints("");
        let mut stream = File::open(folder.path("a.npz")).unwrap();
        for length in [800_128, 136] {
            let mut member = zip::read::read_zipfile_from_stream(&mut stream).unwrap().unwrap();
            assert_eq!(member.read_to_end(&mut Vec::new()).unwrap(), length);
        }
    }
}

#[test]
fn gzip_is_written_and_read() {
    let folder = Folder::new();
    let write = "savetxt('a.gz', [[1, 2]], '%d', ',', header='t,v', comments='')";
    folder.shell(r#""$ARR" -c "$CODE"; gzip -dc a.gz"#, write).prints("t,v\n1,2\n");
    let read = "print(read_csv('a.gz')['v'], loadtxt('a.gz', delimiter=',', skiprows=1)[1], genfromtxt('a.gz', delimiter=',')[0])";
    folder
        .shell(r#"echo 3,4 | gzip >> a.gz; printf '\0\0' >> a.gz; "$ARR" -c "$CODE""#, read)
        .prints("[2 4] [3. 4.] [nan nan]\n");
    folder.shell(r#"head -c 20 a.gz > cut.gz; "$ARR" -c "$CODE""#, "loadtxt('cut.gz')").raises("EOFError");
    let bomb = folder
        .shell(r#"head -c 50000000 /dev/zero | gzip > b.gz; "$ARR" --max-memory 8M -c "$CODE""#, "loadtxt('b.gz')");
    assert_eq!(bomb.status, Some(3), "{bomb:?}");
}

#[test]
fn junk_after_gzip_is_named() {
    for junk in ["x", "more than a header's length"] {
        let line = format!(r#"(echo 1 | gzip; printf "{junk}") > a.gz; "$ARR" -c "$CODE""#);
        Folder::new().shell(&line, "loadtxt('a.gz')").raises("not gzip");
    }
}

#[test]
fn a_missing_table_is_looked_for_under_gz() {
    let folder = Folder::new();
    let code = "print(loadtxt('a'), genfromtxt('a'), genfromtxt('a', skip_footer=1))";
    folder.run(&format!("savetxt('a.gz', [1, 2]); {code}")).prints("[1. 2.] [1. 2.] 1.0\n");
    folder.run("fromfile('a', sep=' ')").raises("FileNotFoundError");
    folder.run("savetxt('a', [3]); print(loadtxt('a'))").prints("3.0\n");
}

#[test]
fn other_compression_is_refused_and_plain_text_read_under_any_name() {
    let folder = Folder::new();
    folder.run("savetxt('a.bz2', [1])").raises("bzip2 is not supported");
    assert!(folder.names().is_empty());
    folder.write("real.bz2", b"BZh91AY&SY\x01\x02");
    folder.run("loadtxt('real.bz2')").raises("compressed with bzip2");
    folder.write("plain.bz2", "1");
    folder.write("plain.gz", "2");
    folder.run("print(loadtxt('plain.bz2'), loadtxt('plain.gz'))").prints("1.0 2.0\n");
}

#[test]
fn resolved_paths_stay_within_a_grant() {
    let folder = Folder::new();
    ["data", "work"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    folder.write("data/seven", "7");
    folder.write("secret", "8");
    symlink("../secret", folder.path("data/out")).unwrap();
    symlink("data", folder.path("alias")).unwrap();
    let line = r#"cd work; "$ARR" --allow-read ../alias -c "import os; from pathlib import Path; $CODE""#;
    for resolve in ["Path(@).resolve()", "os.path.abspath(@)", "os.path.realpath(os.path.abspath(@))"] {
        let read = |path| folder.shell(line, &format!("print(open({}).read())", resolve.replace('@', path)));
        read("'../alias/seven'").prints("7\n");
        read("'../data/out'").raises("PermissionError");
    }
}
