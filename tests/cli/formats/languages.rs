//! C#, Haskell, Ruby, Pascal and TypeScript, in folders and under the codes of packages.

use crate::support::{SUM_IN_C, SUM_IN_SHELL, Workspace};

/// A file's name and text.
type Source = (&'static str, &'static str);

/// The Kattis code, a main file that needs the second file, and what does not compile.
const PROGRAMS: [(&str, [Source; 2], &str); 5] = [
    (
        "csharp",
        [
            (
                "Run.cs",
                "class Run { static void Main() => System.Console.WriteLine(Adder.Of(System.Console.ReadLine())); }",
            ),
            (
                "Lib.cs",
                "using System.Linq; class Adder { public static long Of(string line) => line.Split().Sum(long.Parse); }",
            ),
        ],
        "class Run { static void Main() { int n = \"\"; } }",
    ),
    (
        "haskell",
        [
            ("run.hs", "import Adder\nmain = getLine >>= print . total\n"),
            (
                "Adder.hs",
                "module Adder where\ntotal :: String -> Integer\ntotal = sum . map read . words\n",
            ),
        ],
        "main = print (1 + \"\")\n",
    ),
    (
        "ruby",
        [
            ("run.rb", "require_relative 'adder'\nputs total(gets)\n"),
            (
                "adder.rb",
                "def total(line)\n  line.split.sum(&:to_i)\nend\n",
            ),
        ],
        "def (\n",
    ),
    (
        "pascal",
        [
            (
                "run.pas",
                "{ sums }\nuses adder;\nvar a, b: Int64;\nbegin ReadLn(a, b); WriteLn(Total(a, b)) end.\n",
            ),
            (
                "adder.pas",
                "unit adder;\ninterface\nfunction Total(a, b: Int64): Int64;\nimplementation\nfunction Total(a, b: Int64): Int64;\nbegin Total := a + b end;\nend.\n",
            ),
        ],
        "begin n := 1 end.\n",
    ),
    (
        "typescript",
        [
            (
                "run.ts",
                "import { total } from './adder';\nconsole.log(total(require('fs').readFileSync(0, 'utf8')));\n",
            ),
            (
                "adder.ts",
                "export const total = (line: string) => line.split(' ').map(Number).reduce((a, b) => a + b);\n",
            ),
        ],
        "const n: number = ''; process.exit(0);\n",
    ),
];

#[test]
#[ignore = "needs mcs, ghc, ruby, fpc and tsc"]
fn a_kattis_package_knows_each_by_its_code_and_builds_its_folders() {
    let work = Workspace::new();
    let codes = PROGRAMS.map(|it| it.0).join(", ");
    work.pair("data/secret/1", "2000000000 2000000000", "4000000000")
        .write(
            "problem.yaml",
            format!("limits: {{time_limit: 10}}\nlanguages: [{codes}]\n"),
        );
    for (code, files, _) in PROGRAMS {
        for (name, text) in files {
            work.write(&format!("submissions/accepted/{code}/{name}"), text);
        }
    }
    let ran = work.run(&["verify", "--json"]).exits(0);
    assert_eq!(ran.standings().len(), PROGRAMS.len());
    for one in ran.json()["submissions"].as_array().unwrap() {
        assert_eq!(one["verdict"], "AC");
        assert!(
            one["name"]
                .as_str()
                .unwrap()
                .ends_with(one["language"].as_str().unwrap())
        );
    }
    for (_, [(name, _), _], broken) in PROGRAMS {
        work.write(&format!("broken/{name}"), broken);
        let ran = work
            .run(&["test", &format!("broken/{name}"), "--json"])
            .exits(1);
        assert_eq!(ran.first_submission()["verdict"], "CE", "{name}");
        assert!(!ran.out.contains("@types/node"));
    }
}

#[test]
#[ignore = "needs fpc"]
fn polygons_delphi_has_integers_of_32_bits() {
    let work = Workspace::with_example("polygon");
    let source = "var n, d: Integer;\nbegin ReadLn(n); d := 2; while n mod d > 0 do Inc(d);\n\
        if SizeOf(n) = 4 then WriteLn(n div d) end.\n";
    let solution =
        r#"<solution tag="accepted"><source path="solutions/a.pas" type="pas.dpr"/></solution>"#;
    work.write("solutions/a.pas", source).edit(
        "problem.xml",
        "</solutions>",
        &format!("{solution}</solutions>"),
    );
    let ran = work.run(&["verify", "--json"]).exits(0);
    assert!(ran.standings()[0].starts_with("a.pas AC"));
}

#[test]
fn a_class_whose_name_fits_no_file_is_the_authors_fault() {
    let work = Workspace::with_sums();
    work.write(
        "Long.java",
        format!("public class {} {{}}", "A".repeat(300)),
    );
    work.run(&["test", "Long.java"])
        .exits(1)
        .says("too long for a file");
}

#[test]
fn a_stray_file_in_one_of_them_changes_no_folder_and_no_class() {
    let work = Workspace::with_sums();
    for (folder, name, text) in [
        ("class/ann", "code.c", SUM_IN_C),
        ("class/bob", "code.sh", SUM_IN_SHELL),
    ] {
        work.write(&format!("{folder}/{name}"), text)
            .write(&format!("{folder}/video.ts"), b"G@\x00\x10\xff");
        for (_, [(name, text), _], _) in PROGRAMS {
            work.write(&format!("{folder}/{name}"), text);
        }
        work.run(&["test", folder]).exits(0);
    }
    let ran = work.run(&["grade", "class", "--out", "out", "--json"]);
    assert!(
        ran.standings().iter().all(|it| it.ends_with("AC 100")),
        "{ran:?}"
    );
    assert_eq!(ran.standings().len(), 2);
}

#[test]
fn a_script_loads_its_other_files_from_the_working_folder() {
    let work = Workspace::with_sums();
    work.write("ann/main.sh", "source ./lib/add.sh\n")
        .write("ann/lib/add.sh", SUM_IN_SHELL);
    work.run(&["test", "ann"]).exits(0);
}

#[test]
#[ignore = "needs mcs"]
fn a_main_in_a_comment_or_a_string_of_csharp_is_none() {
    let work = Workspace::with_sums();
    let (_, [(main, text), (helper, library)], _) = PROGRAMS[0];
    let remarks = "// static void Main() {}\n/*\nMain() */ class Help { string how = \"Main()\"; }";
    work.write(&format!("ann/{main}"), text)
        .write(&format!("ann/{helper}"), format!("{library}\n{remarks}"));
    work.run(&["test", "ann"]).exits(0);
}

#[test]
#[ignore = "needs ruby"]
fn a_ruby_thread_that_dies_is_a_crash() {
    let work = Workspace::with_sums();
    let source = "thread = Thread.new { raise 'lost' }\nsleep 0.01 while thread.alive?\n";
    let ran = work.write("a.rb", source).run(&["test", "a.rb", "--json"]);
    assert_eq!(ran.verdict_row(), "RE RE RE");
}
