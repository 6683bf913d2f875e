package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.CommandActivity.Kind.BROWSER;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.BUILD;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.CHANGES_MACHINE;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.GLOBAL_INSTALL;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.INSTALL;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.IRRELEVANT;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.LINT;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.NOTHING;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.PUBLISH;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.SERVICE;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.TEST;
import static io.reviewloop.workspace.discovery.CommandActivity.Kind.UNKNOWN;

import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.discovery.CommandActivity.Kind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Classifies well-known programs by what they do. Any other is classified by its name, and may still be run. */
final class ProgramClassifier {
    /** The pattern matches the first words of a call. */
    record Classification(Kind kind, Optional<Language> language, Pattern pattern) {}

    /** The first entry that matches applies. A line break separates alternatives, and " … " skips any arguments. */
    private static final List<Classification> KNOWN_PROGRAMS = List.of(
            program(NOTHING, """
                    echo|printf|ls|cat|pwd|env|printenv|set|export|unset|cd|pushd|popd|true|:|exit|return|\\[+|test
                    which|command|type|uname|date|df|du|free|nproc|lscpu|whoami|id|tree|head|tail|grep|sort|wc|sleep
                    shift|local|trap|ulimit|tee|read|declare|readonly|shopt|false|awk|cut|tr|jq|uniq"""),
            program(IRRELEVANT, """
                    \\S+(?: \\S+)? (--version|-version|--help|--info)$|\\S+ (-v|-V|version|env|info)$|go env(?! -w)
                    (pip|npm|pnpm|yarn|uv pip|uv|poetry|composer|conda|cargo) (list|ls|freeze|show|tree|audit|outdated|why|cache|store|doc|bench|deny|udeps|semver-checks|miri|fuzz|package|pack)
                    git (diff|status|log|show|describe|fetch|config|submodule|lfs|rev-parse|add|commit|checkout)|codecov
                    coveralls|php-coveralls|goveralls|\\S*sonar-scanner|lcov|genhtml|gcovr?|grcov|s?ccache
                    coverage (report|xml|html|json|lcov|combine)|(nyc|c8) (report|check-coverage)|go tool cover
                    cargo llvm-cov report|reportgenerator|sphinx-build|mkdocs|typedoc|doxygen|govulncheck|pip-audit
                    commitlint|twine check|dotnet pack|flutter doctor|python -c .*(print|version).*|vitest bench
                    codspeed|size-limit|ctest --build-and-test|nx-cloud|envinfo|go test .*-(fuzz|bench)[= ]\\S+"""),
            // These commands select their work from the git history, which a build does not have.
            program(IRRELEVANT, """
                    nx affected\\S*|.* --(affected|since|changed|changedSince|onlyChanged)(=\\S+)?
                    .*\\[(origin|HEAD)\\S*|.*(codecov\\.io|coveralls\\.io|codacy\\.com)\\S*"""),
            program(PUBLISH, """
                    (npm|pnpm|yarn|yarn npm|bun|cargo|poetry|uv|hatch|pdm|flit|lerna|changeset|deno|jsr|vsce|dart pub|flutter pub) publish(?!.*--dry-run)
                    twine upload|(gem|git|docker|nuget|dotnet nuget) push|semantic-release|release-it|np
                    goreleaser release|gh (release|pr|issue)|gh-pages|vercel|netlify|wrangler (deploy|publish)
                    firebase deploy|flyctl|aws|gcloud|gsutil|az|kubectl|scp|ssh|helm (install|upgrade|push)
                    terraform apply|mix hex\\.publish|mvn[wd]? … (deploy|release:\\w+)
                    (gradlew?|sbt) … \\S*(publish(?!\\w*Local)|ci-release)\\w*"""),
            program(SERVICE, """
                    docker|docker-compose|podman|minikube|kind|redis-server|mysql|psql|pg_ctl|createdb|mongod
                    (sudo )?(systemctl|service)|nodemon|.* --watch(All)?(?![= ]false)"""),
            program(CHANGES_MACHINE, """
                    sudo|apt|apt-get|add-apt-repository|dpkg|apk|yum|dnf|pacman|zypper|brew|choco|snap|rustup(?! run)
                    corepack (enable|prepare|install|use)|nvm|sdk|pyenv|asdf|sysctl|xcode-select|conda|mamba
                    gem (update|install bundler)|uv python|(playwright|cypress) install\\S*
                    composer (self-update|global)
                    (cp|mv|ln|tar|mkdir|install|rm|chmod|unzip) (.*[ =])?/(usr|opt|etc)\\S*$|cmake --install
                    (ninja|meson)( -C \\S+)? install|dotnet tool install .*(-g|--global)
                    (npm|pnpm) (i|install|add)(?=.* (-[a-z]?g[a-z]?|--global|--location=global)) … (npm|corepack)(@\\S+)?"""),
            program(GLOBAL_INSTALL, """
                    (npm|pnpm) (i|install|add) … (-[a-z]?g[a-z]?|--global|--location=global)
                    npm (-[a-z]?g[a-z]?|--global|--location=global)|yarn global add|go install … \\w+\\.\\S+
                    cargo install|pipx install|uv tool install|gem install"""),
            program(BROWSER, """
                    playwright|cypress|wdio|nightwatch|testcafe|karma|dart test .*(-p|--platform)[ =](chrome|firefox)"""),
            program(INSTALL, Language.JAVASCRIPT, """
                    (npm|pnpm|yarn|bun|deno) (ci|install|i|add|clean-install)|yarn( -\\S+)*+$|nci|ni"""),
            program(TEST, Language.JAVASCRIPT, """
                    jest|vitest|_?mocha|ava|tape?|uvu|jasmine|qunit|borp|lab|bun test|deno test|(node|tsx) … --test
                    (ng|react-scripts|craco|ember|vp|rstest|hardhat) test"""),
            program(LINT, Language.JAVASCRIPT, """
                    eslint|prettier|biome|oxlint|oxfmt|xo|standard|stylelint|tslint|dprint|tsd|vue-tsc|svelte-check|flow
                    tsc … --noEmit|deno (lint|fmt|check)|(ng|next) lint"""),
            program(
                    BUILD,
                    Language.JAVASCRIPT,
                    "tsc|tsup|tsdown|rollup|webpack|esbuild|babel|unbuild|(vite|next|ng) build"),
            program(INSTALL, Language.PYTHON, """
                    pip (install|uninstall)|uv (sync|pip|venv|lock)|venv|virtualenv
                    (poetry|pdm|pipenv|flit) (install|sync|config)|maturin develop|tox … --notest"""),
            program(LINT, Language.PYTHON, """
                    ruff|black|isort|flake8|pylint|mypy|pyright|pyflakes|pycodestyle|ty check|hatch fmt
                    (tox|nox) … (-[efms]|--sessions?)[ =]?\\S*(lint|style|typ|mypy|flake|format|ruff|pep8)\\S*"""),
            program(IRRELEVANT, """
                    (tox|nox) … (-[efms]|--sessions?)[ =]?+(?!\\S*(py|test|unit|cov|ci|[\\d$]))\\S+|pre-commit|prek"""),
            program(TEST, Language.PYTHON, """
                    pytest|py\\.test|unittest|nose2|nosetests|tox|nox|trial|stestr|hatch test
                    (python )?\\S*(manage\\.py|setup\\.py|django|django-admin) test"""),
            program(BUILD, Language.GO, "go test … (-c|-run[= ]\\^?\\$)|go (build|generate|install)"),
            program(TEST, Language.GO, "(go|richgo) test|gotestsum|gotest|ginkgo"),
            program(LINT, Language.GO, "go (vet|fmt)|gofmt|gofumpt|goimports|golangci-lint|staticcheck|golint|revive"),
            program(INSTALL, Language.GO, "go (mod (download|vendor)|get)"),
            program(IRRELEVANT, "go mod"),
            program(BUILD, Language.RUST, "cargo .* --no-run|cargo (build|b|fetch|update)"),
            program(TEST, Language.RUST, "(cargo|cross) (test|t|nextest|llvm-cov|tarpaulin|insta test|hack … test)"),
            program(LINT, Language.RUST, "cargo (clippy|fmt|check)|rustfmt"),
            program(BUILD, Language.JVM, """
                    mvn[wd]? … -D ?(skipTests|maven\\.test\\.(skip|failure\\.ignore))(=true)?
                    gradlew? … (-x|--exclude-task) (test|check)"""),
            program(TEST, Language.JVM, """
                    mvn[wd]? … (test|package|verify|install|integration-test)
                    gradlew? … (\\S*:)?(build|check|test\\w*|\\w+Tests?)|(sbt|mill) … \\S*(?i:test)\\S*|lein … test
                    clojure \\S*test\\S*|ant … (test|junit)"""),
            program(LINT, Language.JVM, """
                    (mvn[wd]?|gradlew?|sbt) … \\S*(spotless|checkstyle|ktlint|detekt|scalafmt|lint|pmd|spotbugs|apiCheck|:check)\\S*"""),
            program(IRRELEVANT, "(mvn[wd]?|gradlew?) … \\S*(sonar|javadoc|dokka|jacoco|coveralls|site|kover)\\S*"),
            program(BUILD, Language.JVM, "mvn[wd]?|gradlew?|sbt"),
            program(TEST, Language.DOTNET, "dotnet (test|run … \\S*Tests?\\b\\S*)"),
            program(LINT, Language.DOTNET, "dotnet (format|csharpier)"),
            program(BUILD, Language.DOTNET, "dotnet (restore|build|tool restore)"),
            program(INSTALL, Language.RUBY, "bundle$|bundle (install|config|update)"),
            program(LINT, Language.RUBY, "(rake )?(rubocop|standardrb|standard|lint)"),
            program(TEST, Language.RUBY, "rspec|cucumber|rake$|(rake|rails) … (\\S*:)?(test|spec|ci|default)\\S*"),
            program(INSTALL, Language.PHP, "composer (install|i|update|require|remove|config)"),
            program(TEST, Language.PHP, "(simple-)?phpunit|pest|paratest|phpspec|behat|codecept|(php )?artisan test"),
            program(LINT, Language.PHP, "phpstan|psalm|phpcs|php-cs-fixer|pint"),
            program(TEST, Language.C, "ctest|meson test|(ninja|cmake) … (test|check)|cmake --workflow"),
            program(BUILD, Language.C, "cmake|meson|ninja|configure|autoreconf|autogen\\.sh|gcc|g\\+\\+|cc|clang"),
            program(LINT, Language.C, "clang-format\\S*"),
            program(TEST, Language.SWIFT, "swift test"),
            program(BUILD, Language.SWIFT, "swift build"),
            program(TEST, Language.ELIXIR, "mix (test\\S*|coveralls\\S*)|rebar3 … (eunit|ct),?"),
            program(LINT, Language.ELIXIR, "mix (format|credo)"),
            program(IRRELEVANT, "(mix|rebar3) (dialyzer|docs|edoc)"),
            program(BUILD, Language.ELIXIR, "mix (deps\\S*|compile|local\\S*)|rebar3 compile"),
            program(TEST, Language.DART, "(dart|flutter)( pub)?( run)? test|melos( run)? test\\S*"),
            program(LINT, Language.DART, "(dart|flutter) (analyze|format)"),
            program(INSTALL, Language.DART, "(dart|flutter) pub (get|upgrade)"),
            program(TEST, Language.HASKELL, "(cabal|stack) … ((v2-|new-)?test|--test(?!.*--no-run-tests))"),
            program(TEST, Language.OCAML, "dune … (@?runtest|test)"),
            program(TEST, Language.ZIG, "zig … test\\S*"),
            program(TEST, Language.PERL, "prove|dzil test"),
            program(TEST, Language.LUA, "busted"),
            program(TEST, Language.JULIA, "julia .*(Pkg\\.test|runtests).*"),
            program(TEST, Language.R, "R CMD check|Rscript .*(testthat|rcmdcheck|devtools::test).*"),
            program(TEST, Language.SHELL, "bats|shellspec"),
            program(LINT, Language.SHELL, "shellcheck|shfmt"),
            program(TEST, Language.TERRAFORM, "(terraform|tofu) test"),
            program(TEST, "bazel(isk)? … test"),
            program(BUILD, "mkdir|cp|mv|rm|ln|chmod|touch|sed|tar|unzip|rimraf|diff|cmp|find"),
            program(UNKNOWN, Language.JAVASCRIPT, "node|tsx|ts-node|deno|bun|gulp|grunt"),
            program(UNKNOWN, Language.PYTHON, "python|\\S+\\.py|invoke|inv|poe|hatch|pdm"),
            program(UNKNOWN, Language.RUBY, "ruby|rake"),
            program(UNKNOWN, Language.RUST, "cargo (xtask|run|make|.*test\\S*)"),
            program(IRRELEVANT, "cargo"),
            program(UNKNOWN, Language.GO, "go|mage"),
            program(UNKNOWN, Language.PHP, "php"));

    /** Names that suggest what a script, target or step is for. The first entry that matches applies. */
    private static final List<Classification> NAME_PATTERNS = List.of(
            name(PUBLISH, "deploy|publish|release"),
            name(
                    IRRELEVANT,
                    "bench(marks?)?|docs?|upload|report|codecov|coveralls|fuzz|perf|smoke|watch|size|audit|storybook"),
            name(BROWSER, "e2e|browsers?|playwright|cypress"),
            name(INSTALL, "install|setup|set up|deps|dependencies|bootstrap|prepare|download"),
            name(LINT, "lint\\w*|format\\w*|fmt|style|type-?checks?|types|typing|vet|clippy|phpstan"),
            name(BUILD, "^build(?=:)|generate|gen|update|create|clean|merge|copy"),
            name(TEST, "(run|unit|self)?(tests?|specs?)(suite)?|testing|unit"),
            name(BUILD, "build|compile"));

    private ProgramClassifier() {}

    static Optional<Classification> classify(List<String> words) {
        String line = String.join(" ", words);
        String start = line.substring(0, Math.min(line.length(), 600));
        return KNOWN_PROGRAMS.stream()
                .filter(entry -> entry.pattern().matcher(start).lookingAt())
                .findFirst();
    }

    static boolean isKnownTest(CommandActivity activity) {
        Kind kind = classify(activity.words()).map(Classification::kind).orElse(UNKNOWN);
        return kind == TEST || activity.commandLine().endsWith("test)");
    }

    static Kind kindOfName(String name) {
        return NAME_PATTERNS.stream()
                .filter(entry -> entry.pattern().matcher(name).find())
                .map(Classification::kind)
                .findFirst()
                .orElse(UNKNOWN);
    }

    private static Classification program(Kind kind, String pattern) {
        return program(kind, null, pattern);
    }

    private static Classification program(Kind kind, @Nullable Language language, String pattern) {
        String regex = pattern.replace('\n', '|').replace(" … ", "(?: .*)? ");
        return new Classification(kind, Optional.ofNullable(language), Pattern.compile("(?:" + regex + ")(?= |$)"));
    }

    private static Classification name(Kind kind, String pattern) {
        return new Classification(
                kind, Optional.empty(), Pattern.compile("(?i)(?<![a-z])(?:" + pattern + ")(?![a-z])"));
    }
}
