import pytest

from foreman_daemon.judge.readers.checks.coverage import is_narrowed
from foreman_daemon.judge.readers.checks.invocation import selection_of
from tests.judge.readers.checks.sampling import command

WHOLE = """pytest; pytest tests/; pytest -x -n 4 --tb short /repo/tests; python -m unittest discover -s tests -t .
go test -race -count 1 ./...; cargo test --workspace; npm test; node --test 'test/**/*.js'; dotnet test Shop.sln
mvn -q verify; xcodebuild test -scheme Shop -destination platform=macOS; php artisan test; pixi run test; act push
ctest --test-dir build -j 4; bun test; bun run test; swift test; flutter test; mix test; bazel test //...; tox -e py311
zig build test; sbt test; lein test; busted; prove -l t; bats test; dune runtest; nx run-many -t test; ./test.sh
gleam test; forge test; hatch run test; rebar3 eunit; deno task test; ./do test; vendor/bin/phpunit
just test lint; just lint test; make test lint; make test -k; make -w test; make test V=1 PYTHON=python3; task test lint
make test ARGS=-v; make test PKG=./...; mise run test ::: lint; hatch test --python 3.12; zig build test --summary all
ng test --browsers ChromeHeadless; TEST=true npm test; turbo run test lint; make test -f build/main.mk
sbt clean test; meson test -C build; cabal test all; stack test; phpunit --coverage-filter src; pnpm -r test"""
PART = """pytest -k cart; pytest tests/test_cart.py; pytest tests/unit; pytest --lf; pytest -m 'not slow'
pytest tests --deselect tests/test_a.py::test_b; go test ./cart; go test -run Cart ./...; cargo test -p cart
cargo test --lib; cargo test adds; npm run test:unit; npm test -- -t cart; pnpm --filter web test; jest --onlyChanged
mvn test -Dtest=CartTest; mvn -pl cart test; ./gradlew :cart:test; xcodebuild test -only-testing:ShopTests/CartTests
php artisan test --filter Cart; ctest -R cart; mix test --failed; lein test cart.core-test; bazel test //cart:all
nx test cart; pnpm test go; npm test -w web
mise run test -- -run Cart; just test tests/test_cart.py; just test cart; task test -- -run Cart; poe test -k cart
make test ARGS='-k cart'; make TESTS=tests/test_cart.py test; make test RUN=TestCart; rake test TEST=test/cart_test.rb
SPEC=spec/cart_spec.rb rake spec; hatch test -k cart; composer test -- --filter Cart; turbo test --filter=web
lerna run test --scope web; ng test --include cart.spec.ts; PYTEST_ADDOPTS='-k cart' pytest
sbt 'testOnly *CartSpec'; sbt testOnly CartSpec; sbt core/test; meson test cart; meson test --suite a; cabal test cart
stack test --ta '-m cart'; zig build test -Dtest-filter=cart; zig test src/cart.zig; turbo run test --affected
nx affected -t test; bazel test //... --test_filter=Cart; pytest --splits 4 --group 1; jest --lastCommit; mocha -f cart
cypress run --spec cart.cy.js; GOFLAGS=-short go test ./...; cargo test --bins; cargo test -- --ignored; cargo test all
mvn test -DexcludedGroups=slow; dotnet test --project Cart; mix test --partitions 2; ctest --label-regex fast
yarn workspace web test; jest --shard=1/4; npm --workspace=web test; pytest -o testpaths=tests/unit"""
NONE = """mkdir test; rm -r test; ls test; cd test; git checkout test; createdb test; black test; echo test; test -f a
python test; pytest --collect-only; mvn package -DskipTests; ./gradlew build -x test; xcodebuild build; act -l
npm install test; go get test; ctest -N; tox -e lint; docker run test; cargo run test
dart format lib test; flutter analyze test; deno lint test"""


def lines(text):
    return text.replace("\n", "; ").split("; ")


@pytest.mark.parametrize("line", lines(WHOLE))
def test_a_run_of_all_the_tests(line):
    assert not is_narrowed(selection_of(command(line)))


@pytest.mark.parametrize("line", lines(PART))
def test_a_run_of_some(line):
    assert is_narrowed(selection_of(command(line)))


@pytest.mark.parametrize("line", lines(NONE))
def test_no_run(line):
    assert selection_of(command(line)) is None


@pytest.mark.parametrize(
    "line", lines("make -C web test; npm test --prefix web; pnpm -C web test; yarn --cwd web test; task -d web test")
)
def test_a_task_that_is_sent_to_a_folder_runs_the_tests_of_that_folder(line):
    scope = selection_of(command(line))
    assert (scope.folder, scope.cwd, is_narrowed(scope)) == ("/repo/web", "/repo", False)
