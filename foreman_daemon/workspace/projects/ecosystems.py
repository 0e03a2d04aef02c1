"""How each kind of project is known, and how its checks are usually run. Names are separated by spaces."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Sign:
    """One of these files is in the project's folder. A name with a `*` may be at any depth."""

    files: str
    text: str = ""  # A pattern that is found in them.


@dataclass(frozen=True, slots=True)
class Default:
    """Of those for one purpose, the first that fits is preferred."""

    command: str
    when: tuple[Sign, ...] = ()  # Any of them. With none, always.
    also: Sign | None = None
    unless: Sign | None = None


@dataclass(frozen=True, slots=True)
class Ecosystem:
    name: str
    title: str
    manifests: str
    sources: str
    settings: str  # The other files on which its checks depend.
    tools: str  # The programs that check only this language.
    defaults: tuple[Default, ...]
    workspace: tuple[Sign, ...] = ()  # With any of these, a check reaches the projects below it.
    package: str = ""  # A pattern for the name, in its manifest, by which other projects depend on it.
    inline_tests: str = ""  # A pattern for a test in a file of the product.


def _configured(tool: str, files: str) -> tuple[Sign, ...]:
    return Sign(files), Sign("pyproject.toml setup.cfg tox.ini", rf"^\[(?:tool[.:])?{tool}\b")


_PYTEST = _configured("pytest", "pytest.ini pytest.toml")
_PYTHON_TESTS = "test_*.py *_test.py *tests.py"
_UNITTEST = (Sign(_PYTHON_TESTS, "unittest"),)
_MYPY = _configured("mypy", "mypy.ini .mypy.ini")
_MYPY_TARGETS = r"^\[(?:tool\.)?mypy\](?:\n(?!\[).*)*?\n(?:files|packages|modules) *="
_SCRIPTS = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts"
_SCRIPT_TESTS = " ".join(f"*{mark}.{end}" for mark in (".test", ".spec", "_test") for end in ("ts", "tsx", "js", "jsx"))
_CARGO_WORKSPACE = (Sign("Cargo.toml", r"^\[workspace\b"),)
_FLUTTER = Sign("pubspec.yaml", r"sdk: *flutter")
_GRADLE = "build.gradle build.gradle.kts settings.gradle settings.gradle.kts"
_DOTNET = "*.sln *.slnx *.csproj *.fsproj *.vbproj"

PYTHON = Ecosystem(
    "python",
    "Python",
    manifests="pyproject.toml setup.py setup.cfg tox.ini pytest.ini requirements.txt manage.py",
    sources="*.py *.pyi",
    settings="pyproject.toml *ruff.toml .flake8 *.cfg *.ini requirements*.txt uv.lock poetry.lock",
    tools="pytest py.test unittest manage.py coverage tox nox ruff flake8 pylint black isort mypy pyright basedpyright "
    "ty pyrefly bandit pycodestyle pydocstyle pyflakes lint-imports compileall",
    defaults=(
        Default(
            "python manage.py test --noinput",
            (Sign("manage.py"),),
            unless=Sign("pytest.ini pyproject.toml setup.cfg tox.ini", r"^\[(?:tool[.:])?pytest\b"),
        ),
        Default("pytest -q --continue-on-collection-errors", (Sign(_PYTHON_TESTS), *_PYTEST)),
        Default("python -m unittest discover -s tests", _UNITTEST, Sign("tests"), unless=Sign("tests/__init__.py")),
        Default("python -m unittest discover -s test", _UNITTEST, Sign("test"), unless=Sign("test/__init__.py")),
        Default("python -m unittest discover", _UNITTEST),
        Default("ruff check", _configured("ruff", "ruff.toml .ruff.toml")),
        Default("flake8 --extend-exclude=.venv,venv,env", _configured("flake8", ".flake8")),
        Default("mypy", (Sign("pyproject.toml setup.cfg mypy.ini .mypy.ini", _MYPY_TARGETS),)),
        Default("mypy src", _MYPY, Sign("src")),
        Default("mypy .", _MYPY),
        Default("pyright", _configured("pyright", "pyrightconfig.json")),
        Default("ty check", (*_configured("ty", "ty.toml"), Sign("pyproject.toml", r'"ty(?:"|[ <>=~]+\d)'))),
    ),
    package=r'^name *= *"([^"]+)"',
)
NODE = Ecosystem(
    "node",
    "JavaScript or TypeScript",
    manifests="package.json",
    sources=f"{_SCRIPTS} *.vue *.svelte *.astro",
    settings="package.json tsconfig* .eslintrc* *.snap package-lock.json pnpm-lock.yaml yarn.lock bun.lock*",
    tools="npm pnpm yarn bun node tsx turbo nx lerna jest vitest mocha ava tap playwright cypress karma ng c8 nyc "
    "eslint oxlint xo standard biome tsc tsgo vue-tsc svelte-check astro next nuxt vite webpack rollup esbuild tsup "
    "react-scripts vitepress docusaurus",
    defaults=(
        Default("bun test", (Sign("bun.lock bun.lockb"),), Sign(_SCRIPT_TESTS)),
        Default("tsc --noEmit", (Sign("tsconfig.json"),), Sign("package.json", '"typescript"')),
    ),
    workspace=(Sign("pnpm-workspace.yaml"), Sign("package.json", '"workspaces"')),
    package=r'"name"\s*:\s*"([^"]+)"',
)
ECOSYSTEMS = (
    PYTHON,
    NODE,
    Ecosystem(
        "deno",
        "JavaScript or TypeScript",
        manifests="deno.json deno.jsonc",
        sources=_SCRIPTS,
        settings="deno.json* deno.lock",
        tools="deno",
        defaults=(Default("deno test", (Sign(_SCRIPT_TESTS),)), Default("deno lint")),
        workspace=(Sign("deno.json deno.jsonc", '"workspace"'),),
    ),
    Ecosystem(
        "go",
        "Go",
        manifests="go.mod",
        sources="*.go",
        settings="go.mod go.sum .golangci.* testdata",
        tools="go gotestsum ginkgo golangci-lint staticcheck gofmt gofumpt goimports",
        defaults=(
            Default("go test ./..."),
            Default("golangci-lint run", (Sign(".golangci.yml .golangci.yaml .golangci.toml .golangci.json"),)),
            Default("go vet ./..."),
        ),
        package=r"^module (\S+)",
    ),
    Ecosystem(
        "rust",
        "Rust",
        manifests="Cargo.toml",
        sources="*.rs",
        settings="Cargo.toml Cargo.lock *clippy.toml *rustfmt.toml",
        tools="cargo rustfmt",
        defaults=(
            Default("cargo test --workspace --no-fail-fast", _CARGO_WORKSPACE),
            Default("cargo test --no-fail-fast"),
            Default("cargo clippy --workspace", _CARGO_WORKSPACE),
            Default("cargo clippy"),
        ),
        workspace=_CARGO_WORKSPACE,
        package=r'^name *= *"([^"]+)"',
        inline_tests=r"#\[(?:cfg\(test|[\w:]*test\b)",
    ),
    Ecosystem(
        "jvm",
        "Java, Kotlin or Scala",
        manifests=f"pom.xml {_GRADLE} build.sbt",
        sources="*.java *.kt *.scala *.groovy",
        settings="pom.xml *.gradle *.kts *.sbt *.properties *.versions.toml",
        tools="mvn mvnw gradle gradlew sbt ktlint detekt",
        defaults=(
            Default("./mvnw -B test", (Sign("mvnw"),)),
            Default("./gradlew test --continue", (Sign("gradlew"),)),
            Default("mvn -B test", (Sign("pom.xml"),)),
            Default("gradle test --continue", (Sign(_GRADLE),)),
            Default("sbt test", (Sign("build.sbt"),)),
        ),
        workspace=(Sign("pom.xml", "<modules>"), Sign("settings.gradle settings.gradle.kts build.sbt")),
    ),
    Ecosystem(
        "dotnet",
        ".NET",
        manifests=_DOTNET,
        sources="*.cs *.fs *.vb",
        settings=f"{_DOTNET} *.props *.targets *.razor *.cshtml",
        tools="dotnet msbuild",
        defaults=(Default("dotnet test", (Sign(_DOTNET, r"(?i)xunit|nunit|mstest|tunit|Test\.Sdk|\.Tests?\b"),)),),
        workspace=(Sign("*.sln *.slnx"),),
    ),
    Ecosystem(
        "dart",
        "Dart",
        manifests="pubspec.yaml",
        sources="*.dart",
        settings="pubspec.* analysis_options.yaml",
        tools="dart flutter",
        defaults=(
            Default("flutter test", (Sign("*_test.dart"),), _FLUTTER),
            Default("dart test", (Sign("*_test.dart"),), Sign("test"), unless=_FLUTTER),
            Default("flutter analyze", (_FLUTTER,)),
            Default("dart analyze"),
        ),
        package=r"^name: *(\w+)",
    ),
    Ecosystem(
        "ruby",
        "Ruby",
        manifests="Gemfile",
        sources="*.rb *.rake",
        settings="Gemfile* Rakefile *.gemspec *.erb .rubocop*.yml",
        tools="rails rake rspec rubocop standardrb brakeman srb",
        defaults=(
            Default("bundle exec rspec", (Sign(".rspec *_spec.rb"),)),
            Default("bin/rails test", (Sign("bin/rails"),), Sign("*_test.rb")),
            Default("bundle exec rake test", (Sign("*_test.rb test_*.rb"),), Sign("Rakefile")),
            Default("bundle exec rubocop", (Sign(".rubocop.yml"),)),
            Default("bundle exec standardrb", (Sign(".standard.yml"),)),
        ),
    ),
    Ecosystem(
        "php",
        "PHP",
        manifests="composer.json",
        sources="*.php",
        settings="composer.* phpunit.xml* *.neon* psalm.xml* *phpcs.xml*",
        tools="php composer artisan phpunit paratest pest phpstan psalm phpcs php-cs-fixer pint",
        defaults=(
            Default("php artisan test", (Sign("artisan"),)),
            Default("vendor/bin/pest", (Sign("composer.json", '"pestphp/pest"'),)),
            Default("vendor/bin/phpunit", (Sign("phpunit.xml phpunit.xml.dist phpunit.dist.xml"),)),
            Default("vendor/bin/phpcs", (Sign("phpcs.xml phpcs.xml.dist .phpcs.xml .phpcs.xml.dist"),)),
            Default("vendor/bin/phpstan analyse", (Sign("phpstan.neon phpstan.neon.dist phpstan.dist.neon"),)),
            Default("vendor/bin/psalm", (Sign("psalm.xml psalm.xml.dist"),)),
        ),
    ),
    Ecosystem(
        "swift",
        "Swift",
        manifests="Package.swift",
        sources="*.swift",
        settings="Package.resolved .swiftlint.yml .swift-format",
        tools="swift swiftlint swiftformat swift-format xcodebuild",
        defaults=(
            Default("swift test", (Sign("Package.swift", r"\.testTarget"), Sign("Tests"))),
            Default("swiftlint", (Sign(".swiftlint.yml"),)),
        ),
    ),
    Ecosystem(
        "elixir",
        "Elixir",
        manifests="mix.exs",
        sources="*.ex *.exs",
        settings="mix.lock *.heex",
        tools="mix",
        defaults=(Default("mix test", (Sign("*_test.exs"),)), Default("mix credo", (Sign("mix.exs", ":credo"),))),
        workspace=(Sign("mix.exs", "apps_path"),),
    ),
)
BY_TOOL = {tool: ecosystem for ecosystem in ECOSYSTEMS for tool in ecosystem.tools.split()}

# What a linter reads, where that is not the sources and settings of an ecosystem. A folder ends in a slash.
READ_BY = {
    "biome": f"{NODE.sources} *.json *.jsonc *.css",
    "stylelint": "*.css *.scss *.less *.vue *.svelte",
    "shellcheck": "*.sh *.bash bin",
    "shfmt": "*.sh *.bash bin",
    "yamllint": "*.yml *.yaml",
    "actionlint": ".github/workflows/",
    "zizmor": ".github/",
    "hadolint": "*Dockerfile*",
    "markdownlint": "*.md",
    "markdownlint-cli2": "*.md",
    "terraform": "*.tf *.tfvars",
    "tflint": "*.tf *.tfvars",
    "sqlfluff": "*.sql",
    "buf": "*.proto",
    "helm": "*.yaml *.tpl",
}
