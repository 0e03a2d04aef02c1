"""The tools that run checks other than tests: how each is invoked, and whose output it prints."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tool:
    spellings: str  # Separated by commas: a program, with its subcommands if it has any.
    kinds: str  # Values of `CheckKind`. One that ends in `?` depends on how the project is set up.
    prints: str = ""  # Names in `diagnostics.DIAGNOSTICS`. Empty for any of its kind.
    quiet: bool = False  # It prints nothing when it passes.
    needs: str = ""  # It is a check only with one of these words.
    unless: str = ""  # It is none with any of these.


ANY_KIND = "lint? types? build? coverage?"
_COMPILES = "build types"
_VERIFIES = "--check -c --check-only --dry-run --dry --test --verify-no-changes --lint --set-exit-if-changed"

TOOLS = (
    Tool("ruff check", "lint", "ruff", quiet=True, unless="--show-settings --show-files --add-noqa --fix-only"),
    Tool("flake8, pycodestyle, pydocstyle", "lint", "ruff", quiet=True),
    Tool("pylint", "lint", "pylint", quiet=True, unless="--generate-rcfile --list-msgs"),
    Tool("eslint, next lint, stylelint, xo", "lint", "eslint", quiet=True, unless="--init --print-config"),
    Tool("biome check, biome lint, biome ci", "lint", "biome"),
    Tool("cargo clippy", "lint", "cargo"),
    Tool("cargo clippy", "types? build?", "rustc"),
    Tool("go vet, staticcheck, golangci-lint run", "lint", "go", quiet=True),
    Tool("go vet, staticcheck, golangci-lint run", "types? build?", "go-compiler"),
    Tool("pre-commit run, prek run, lefthook run, lint-staged", "lint types?"),
    Tool("pyflakes, shellcheck, yamllint, hadolint, actionlint, markdownlint, ktlint, codespell", "lint", quiet=True),
    Tool("oxlint, standard, rubocop, standardrb, phpcs, swiftlint, detekt, clang-tidy, cppcheck, bandit", "lint"),
    Tool("deno lint, mix credo, sqlfluff lint, tflint, terraform validate, lint-imports, markdownlint-cli2", "lint"),
    Tool("brakeman, typos, zizmor, buf lint, helm lint, swift format lint, swift-format lint, mix dialyzer", "lint"),
    Tool("dart analyze, flutter analyze, phpstan, psalm", "lint types"),
    # A formatter is a check only when it is asked to change nothing.
    Tool("ruff format, black, isort, prettier, cargo fmt, rustfmt, deno fmt", "lint", "formatter", needs=_VERIFIES),
    Tool("dotnet format, dart format, clang-format, php-cs-fixer, pint", "lint", "formatter", needs=_VERIFIES),
    Tool("swiftformat, stylua, oxfmt, taplo fmt", "lint", "formatter", needs=_VERIFIES),
    Tool("prettier", "lint", "formatter", quiet=True, needs="--list-different -l", unless="--write -w"),
    Tool("ruff format", "lint", "formatter", needs="--diff"),
    Tool("biome format", "lint", "formatter", unless="--write --fix"),
    Tool("check-jsonschema", "lint"),
    Tool("shfmt", "lint", "formatter", quiet=True, needs="-d --diff", unless="-w"),
    Tool("mix format, terraform fmt", "lint", "formatter", needs="--check-formatted -check"),
    Tool("gofmt, goimports, gofumpt", "lint", "formatter", quiet=True, needs="-l", unless="-w"),
    Tool("mypy, dmypy run, dmypy check", "types", "mypy"),
    Tool("pyright, basedpyright", "types", "pyright"),
    Tool("tsc, tsgo, vue-tsc", "types build", "tsc", quiet=True, unless="--init --showConfig --clean -v"),
    Tool("ty check, pyrefly check, pyre check, flow check, svelte-check, astro check, deno check, srb tc", "types"),
    Tool("cargo build, cargo b, cargo check, cargo c, rustc", _COMPILES, "cargo", unless="--explain --print -vV"),
    Tool("go build", _COMPILES, "go", quiet=True),
    Tool("gcc, g++, cc, c++, clang, clang++, swiftc, kotlinc", _COMPILES, "cc", quiet=True, unless="-E -v"),
    Tool("javac", _COMPILES, "cc", quiet=True, unless="-version"),
    Tool("py_compile, compileall", "build", quiet=True),
    Tool("cmake", _COMPILES, needs="--build"),
    Tool("ninja, meson compile, msbuild, dotnet build, dotnet publish, zig build", _COMPILES),
    Tool("swift build", _COMPILES, unless="--show-bin-path"),
    Tool("xcodebuild", _COMPILES, unless="-list -version -showBuildSettings -showdestinations"),
    Tool("mix compile, stack build, cabal build, dune build, bazel build, flutter build, sbt compile", _COMPILES),
    Tool("next build, ng build, nuxt build, nest build, astro build, tsup", "build types? lint?"),
    Tool("vite build, webpack, rollup, esbuild, parcel build, hugo, jekyll build, mkdocs build, sphinx-build", "build"),
    Tool("vitepress build, docusaurus build, react-scripts build", "build"),
    Tool("build, uv build, poetry build, hatch build, pdm build, maturin build, gem build, npm pack", "build"),
    Tool("docker build, docker buildx build, docker compose build, docker-compose build, podman build", "build"),
    # Tests in a compiled language build the code first.
    Tool("cargo test, cargo nextest, cargo run", "build? types?", "cargo"),
    Tool("go test, go run, gotestsum", "build? types?", "go"),
    Tool("dotnet test, dotnet run, swift test, mix test, sbt test, bazel test, zig test", "build? types?", "cc"),
    Tool("pytest, py.test", "coverage", needs="--cov --cov-fail-under"),
    Tool("jest, vitest, bun test, phpunit, pest, deno test, flutter test", "coverage", needs="--coverage"),
    Tool("pytest, py.test, jest, vitest, rspec", "coverage?"),
    Tool("go test", "coverage", needs="-cover -coverprofile -coverpkg"),
    Tool("coverage report, coverage xml, coverage html, coverage json, nyc, c8, diff-cover", "coverage"),
    Tool("cargo tarpaulin, cargo llvm-cov, go tool cover, gcovr", "coverage"),
    Tool("tox, nox, act", ANY_KIND, unless="-l -a"),
    Tool("pip install, pip3 install, uv pip install, uv pip sync, uv add, uv sync, uv tool install", "install"),
    Tool("poetry add, poetry install, pdm add, pdm install, pipenv install, pipx install", "install"),
    Tool("conda install, mamba install, micromamba install, pixi add, pixi install", "install"),
    Tool("npm install, npm i, npm ci, npm add, pnpm install, pnpm i, pnpm add", "install"),
    Tool("yarn install, yarn add, bun install, bun i, bun add", "install"),
    Tool("cargo add, cargo install, cargo fetch, go get, go install, go mod tidy, go mod download", "install"),
    Tool("gem install, bundle install, bundle add, composer install, composer require, mix deps.get", "install"),
    Tool("bundle update, composer update, poetry lock, uv lock", "install"),
    Tool("dotnet add, dotnet restore, dart pub get, dart pub add, flutter pub get, flutter pub add", "install"),
    Tool("apt install, apt-get install, apk add, dnf install, yum install, brew install, pod install", "install"),
    # These fetch what the project requires before they begin.
    Tool("cargo build, cargo check, cargo test, go build, go test, dotnet build, dotnet test", "install?"),
    Tool("vercel", "deploy", needs="--prod deploy"),
    Tool("netlify deploy, fly deploy, flyctl deploy, firebase deploy, railway up, kamal deploy, eb deploy", "deploy"),
    Tool("wrangler deploy, wrangler publish, wrangler pages deploy, serverless deploy, sls deploy", "deploy"),
    Tool("kubectl apply, kubectl rollout, kubectl set image, helm install, helm upgrade", "deploy", unless="history"),
    Tool("terraform apply, tofu apply, pulumi up, cdk deploy, sam deploy, sst deploy", "deploy"),
    Tool("gcloud run deploy, gcloud app deploy, gcloud functions deploy, aws cloudformation deploy", "deploy"),
    Tool("ansible-playbook", "deploy", unless="--check --syntax-check"),
    Tool("npm publish, pnpm publish, cargo publish, twine upload, uv publish, poetry publish, docker push", "deploy"),
)

# What a task is, by a word of its name: `lint`, `lint:css`, `check-types`, `spotlessCheck`, `scripts/deploy.sh`.
# The first that fits is taken.
TASK_WORDS = (
    ("clean fix watch dev serve start help setup", ""),
    ("typecheck typechecks types type typing tsc mypy pyright", "types"),
    ("lint linter eslint ruff flake8 pylint clippy vet biome rubocop checkstyle detekt ktlint", "lint types?"),
    ("coverage cov cover jacoco", "coverage"),
    ("deploy publish", "deploy build?"),
    ("build compile assemble package bundle dist jar", "build types? lint?"),
    ("install deps", "install build?"),
    ("check checks ci verify validate all qa precommit test tests format fmt release", ANY_KIND),
)
_LANGUAGES = {
    **dict.fromkeys(["ruff", "pylint", "mypy", "pyright"], "python"),
    **dict.fromkeys(["eslint", "biome", "tsc"], "javascript"),
    **dict.fromkeys(["rubocop", "standardrb"], "ruby"),
    **dict.fromkeys(["phpstan", "psalm", "phpcs"], "php"),
    "swiftlint": "swift",
    "cargo": "rust",
    "go": "go",
}


def language_of_tool(name: str) -> str:
    """Empty for a task, which may run any tool."""
    return _LANGUAGES.get(name, "")
