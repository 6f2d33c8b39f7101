//! `init`: starts a library from a vendor's header.

use std::env;
use std::path::{Path, PathBuf};

use super::{Outcome, say};
use crate::parse::{Options, Target};
use crate::problem::{Problem, Problems};
use crate::project::Project;
use crate::rules::schema;
use crate::suggest::first::{self, NewLibrary};
use crate::vendor::{self, VendorRequest, Vendored};
use crate::write::folder::Contents;
use crate::{exports, pipeline, write};

#[derive(Debug, clap::Args)]
pub struct Init {
    /// The library's name. Its crates will be LIB-sys and LIB
    #[arg(value_name = "LIB")]
    library: String,
    /// The release that the header is from, such as 1.2
    release: String,
    /// The vendor's header
    #[arg(long, value_name = "FILE")]
    header: PathBuf,
    /// The file that programs load, such as libacme.so.1
    #[arg(long, value_name = "NAME")]
    soname: String,
    /// What the header needs of -I, -isystem, -D, -include, -x and --target
    #[arg(last = true, value_name = "CLANG_ARGS")]
    arguments: Vec<String>,
}

impl Init {
    pub(super) fn run(&self, project: &Project, program: &str) -> Result<Outcome, Problems> {
        super::recover_headers(project)?;
        let library = project.new_library(&self.library, &self.release)?;
        if self.soname.is_empty()
            || self.soname.contains(['/', '\\'])
            || self.soname.contains(char::is_control)
        {
            let problem = Problem::new(format!("{:?} is no soname", self.soname));
            return Err(problem.help("give the file's name alone, such as libacme.so.1").into());
        }
        let source = std::path::absolute(&self.header)
            .map_err(|error| Problem::io("read", &self.header, error))?;
        let (mut options, searched) = self.settings()?;
        if let Some(fix) = vendor::suggest_fix(&source, &options, &searched)? {
            options = options.with_fix(&fix);
        }
        options.bind_includes = vec!["*".into()];
        let (place, Vendored { model, files }) = self.vendor(&source, &options, &searched)?;
        // The header, and the record of its origin.
        if files.len() == 2 {
            options.bind_includes.clear();
        }

        let (soname, exports) = (&self.soname, installed(&source, &self.soname));
        let facts = NewLibrary {
            library: &library,
            place: &place,
            soname,
            options: &options,
            header: &model,
            exports,
        };
        let rules = first::rules(&facts)?;
        let mut contents: Contents = files
            .into_iter()
            .map(|(path, bytes)| (Path::new(&self.release).join(path), bytes))
            .collect();
        contents.extend([
            ("rules.toml".into(), rules.into()),
            (schema::FILE.into(), pipeline::rules_schema().into()),
        ]);
        let mut headers = write::LockedFolder::for_writing(&project.headers_folder())?;
        write::folder::replace(&mut headers, &self.library, &contents)?;

        contents
            .keys()
            .for_each(|path| say(format!("wrote {}", library.folder().join(path).display())));
        let (name, file) = (&self.library, super::quoted(&library.rules_file()));
        say(format!(
            "\nCheck the guesses in the rules. Then:\n  {program} regen\n  {program} suggest {name} >> {file}\n  {program} regen"
        ));
        Ok(Outcome::Fine)
    }

    /// With as few of the folders above the header as its includes of `../` need.
    fn vendor(
        &self,
        source: &Path,
        options: &Options,
        searched: &[PathBuf],
    ) -> Result<(String, Vendored), Problems> {
        let parts: Vec<_> = source.iter().skip(1).map(|part| part.to_string_lossy()).collect();
        let attempt = |count: usize| {
            let place = parts[parts.len().saturating_sub(count)..].join("/");
            let (library, release) = (&*self.library, &*self.release);
            let order = VendorRequest {
                library,
                release,
                place: &place,
                options,
                searched,
                is_rewritten: false,
            };
            vendor::prepare(source, &order).map(|vendored| (place.clone(), vendored))
        };
        attempt(1).or_else(|problems| (2..=3).find_map(|count| attempt(count).ok()).ok_or(problems))
    }

    /// The arguments for clang as rules, and the folders to search, which vendoring makes needless.
    fn settings(&self) -> Result<(Options, Vec<PathBuf>), Problem> {
        let (mut options, mut searched) = (Options::default(), Vec::new());
        if self.soname.to_lowercase().ends_with(".dll") {
            options.target = Target::WindowsGnu;
        }
        let mut arguments = self.arguments.iter();
        while let Some(argument) = arguments.next() {
            let refuse = |help: &str| {
                Problem::new(format!("the rules cannot record `{argument}`")).help(help)
            };
            let known = ["-isystem", "-include", "--target", "-target", "-std", "-I", "-D", "-x"];
            let Some((flag, joined)) =
                known.into_iter().find_map(|flag| Some((flag, argument.strip_prefix(flag)?)))
            else {
                return Err(refuse("they have -I, -isystem, -D, -include, -x, -std and --target"));
            };
            let joined = Some(joined.trim_start_matches('=')).filter(|text| !text.is_empty());
            let value = joined
                .or_else(|| arguments.next().map(|next| &**next))
                .ok_or_else(|| refuse("it needs a value"))?;
            match flag {
                "-I" | "-isystem" => searched.push(value.into()),
                "-D" => options.defines.push(value.into()),
                "-include" => {
                    let file = Path::new(value);
                    let own = file.canonicalize().ok().filter(|path| path.is_file());
                    searched.extend(own.as_deref().and_then(Path::parent).map(Path::to_owned));
                    let name = own.as_deref().and_then(Path::file_name).unwrap_or(file.as_os_str());
                    options.force_include.push(name.to_string_lossy().into());
                }
                "-x" | "-std" => options.is_cxx = value.contains("++"),
                _ => {
                    let target = Target::ALL.into_iter().find(|target| target.triple() == value);
                    options.target = target.ok_or_else(|| {
                        refuse(&format!(
                            "the targets are {}",
                            Target::ALL.map(Target::triple).join(", ")
                        ))
                    })?;
                }
            }
        }
        Ok((options, searched))
    }
}

/// The exports of the build that came with the header, or else of the system's.
fn installed(header: &Path, soname: &str) -> Option<exports::Exports> {
    let prefixes = header.ancestors().skip(1).take(4).chain(["/usr/local", "/usr"].map(Path::new));
    let folders = prefixes.flat_map(|prefix| {
        ["", "lib", "lib64", "lib/x86_64-linux-gnu"].map(|folder| prefix.join(folder))
    });
    let listed = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    folders
        .chain(env::split_paths(&listed))
        .find_map(|folder| exports::read(&folder.join(soname)).ok())
}
