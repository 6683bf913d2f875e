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

/**
 * Classifies well-known programs by what they do. An unlisted program is classified by its name, and may still be run.
 */
final class ProgramClassifier {
    /** The pattern matches the first words of a call. */
    record Classification(Kind kind, Optional<Language> language, Pattern pattern) {}

    /** Any arguments before the next word. */
    private static final String ANY = "(?: .*)? ";

    private static final String GLOBAL = "(-[a-z]?g[a-z]?|--global|--location=global)";

    private static final String MAVEN = "mvn[wd]?";
    private static final String GRADLE = "gradlew?";

    /** The first entry that matches applies. */
    private static final List<Classification> KNOWN_PROGRAMS = List.of(
            classification(
                    NOTHING,
                    "echo|printf|ls|cat|pwd|env|printenv|set|export|unset|cd|pushd|popd|true|:|exit|return|\\[+"
                            + "|test|which|command|type|uname|date|df|du|free|nproc|lscpu|whoami|id|tree|head|tail|grep|sort|wc"
                            + "|sleep|shift|local|trap|ulimit|tee|read|declare|readonly|shopt|false|awk|cut|tr|jq|uniq"),
            classification(
                    IRRELEVANT,
                    "\\S+(?: \\S+)? (--version|-version|--help|--info)$|\\S+ (-v|-V|version|env|info)$"
                            + "|go env(?! -w)|(pip|npm|pnpm|yarn|uv pip|uv|poetry|composer|conda|cargo) (list|ls|freeze|show|tree"
                            + "|audit|outdated|why|cache|store|doc|bench|deny|udeps|semver-checks|miri|fuzz|package|pack)"
                            + "|git (diff|status|log|show|describe|fetch|config|submodule|lfs|rev-parse|add|commit|checkout)"
                            + "|codecov|coveralls|php-coveralls|goveralls|\\S*sonar-scanner|lcov|genhtml|gcovr?|grcov|s?ccache"
                            + "|coverage (report|xml|html|json|lcov|combine)|(nyc|c8) (report|check-coverage)|go tool cover"
                            + "|cargo llvm-cov report|reportgenerator|sphinx-build|mkdocs|typedoc|doxygen|govulncheck|pip-audit"
                            + "|commitlint|twine check|dotnet pack|flutter doctor|python -c .*(print|version).*|vitest bench|codspeed|size-limit|ctest --build-and-test|nx-cloud|envinfo|go test .*-(fuzz|bench)[= ]\\S+"
                            // These commands select their work from the git history, which a build does not have.
                            + "|nx affected\\S*|.* --(affected|since|changed|changedSince|onlyChanged)(=\\S+)?|.*\\[(origin|HEAD)\\S*"
                            + "|.*(codecov\\.io|coveralls\\.io|codacy\\.com)\\S*"),
            classification(
                    PUBLISH,
                    "(npm|pnpm|yarn|yarn npm|bun|cargo|poetry|uv|hatch|pdm|flit|lerna|changeset|deno|jsr|vsce"
                            + "|dart pub|flutter pub) publish(?!.*--dry-run)|twine upload|(gem|git|docker|nuget|dotnet nuget) push"
                            + "|semantic-release|release-it|np|goreleaser release|gh (release|pr|issue)|gh-pages|vercel|netlify"
                            + "|wrangler (deploy|publish)|firebase deploy|flyctl|aws|gcloud|gsutil|az|kubectl|scp|ssh"
                            + "|helm (install|upgrade|push)|terraform apply|mix hex\\.publish"
                            + "|" + MAVEN + ANY + "(deploy|release:\\w+)"
                            + "|(" + GRADLE + "|sbt)" + ANY + "\\S*(publish(?!\\w*Local)|ci-release)\\w*"),
            classification(
                    SERVICE,
                    "docker|docker-compose|podman|minikube|kind|redis-server|mysql|psql|pg_ctl|createdb|mongod"
                            + "|(sudo )?(systemctl|service)|nodemon|.* --watch(All)?(?![= ]false)"),
            classification(
                    CHANGES_MACHINE,
                    "sudo|apt|apt-get|add-apt-repository|dpkg|apk|yum|dnf|pacman|zypper|brew|choco|snap"
                            + "|rustup(?! run)|corepack (enable|prepare|install|use)|nvm|sdk|pyenv|asdf|sysctl|xcode-select|conda|mamba"
                            + "|gem (update|install bundler)|uv python|(playwright|cypress) install\\S*|composer (self-update|global)"
                            + "|(cp|mv|ln|tar|mkdir|install|rm|chmod|unzip) (.*[ =])?/(usr|opt|etc)\\S*$|cmake --install|(ninja|meson)( -C \\S+)? install|dotnet tool install .*(-g|--global)"
                            + "|(npm|pnpm) (i|install|add)(?=.* " + GLOBAL + ")" + ANY + "(npm|corepack)(@\\S+)?"),
            classification(
                    GLOBAL_INSTALL,
                    "(npm|pnpm) (i|install|add)" + ANY + GLOBAL + "|npm " + GLOBAL + "|yarn global add"
                            + "|go install" + ANY
                            + "\\w+\\.\\S+|cargo install|pipx install|uv tool install|gem install"),
            classification(
                    BROWSER,
                    "playwright|cypress|wdio|nightwatch|testcafe|karma|dart test .*(-p|--platform)[ =](chrome|firefox)"),
            classification(
                    INSTALL,
                    Language.JAVASCRIPT,
                    "(npm|pnpm|yarn|bun|deno) (ci|install|i|add|clean-install)|yarn( -\\S+)*+$|nci|ni"),
            classification(
                    TEST,
                    Language.JAVASCRIPT,
                    "jest|vitest|_?mocha|ava|tape?|uvu|jasmine|qunit|borp|lab|bun test|deno test" + "|(node|tsx)" + ANY
                            + "--test|(ng|react-scripts|craco|ember|vp|rstest|hardhat) test"),
            classification(
                    LINT,
                    Language.JAVASCRIPT,
                    "eslint|prettier|biome|oxlint|oxfmt|xo|standard|stylelint|tslint|dprint|tsd"
                            + "|vue-tsc|svelte-check|flow|tsc" + ANY + "--noEmit|deno (lint|fmt|check)|(ng|next) lint"),
            classification(
                    BUILD,
                    Language.JAVASCRIPT,
                    "tsc|tsup|tsdown|rollup|webpack|esbuild|babel|unbuild|(vite|next|ng) build"),
            classification(
                    INSTALL,
                    Language.PYTHON,
                    "pip (install|uninstall)|uv (sync|pip|venv|lock)|venv|virtualenv"
                            + "|(poetry|pdm|pipenv|flit) (install|sync|config)|maturin develop|tox" + ANY + "--notest"),
            classification(
                    LINT,
                    Language.PYTHON,
                    "ruff|black|isort|flake8|pylint|mypy|pyright|pyflakes|pycodestyle|ty check" + "|hatch fmt|(tox|nox)"
                            + ANY + "(-[efms]|--sessions?)[ =]?\\S*(lint|style|typ|mypy|flake|format|ruff|pep8)\\S*"),
            classification(
                    IRRELEVANT,
                    "(tox|nox)" + ANY + "(-[efms]|--sessions?)[ =]?+(?!\\S*(py|test|unit|cov|ci|[\\d$]))\\S+"
                            + "|pre-commit|prek"),
            classification(
                    TEST,
                    Language.PYTHON,
                    "pytest|py\\.test|unittest|nose2|nosetests|tox|nox|trial|stestr|hatch test"
                            + "|(python )?\\S*(manage\\.py|setup\\.py|django|django-admin) test"),
            classification(BUILD, Language.GO, "go test" + ANY + "(-c|-run[= ]\\^?\\$)|go (build|generate|install)"),
            classification(TEST, Language.GO, "(go|richgo) test|gotestsum|gotest|ginkgo"),
            classification(
                    LINT, Language.GO, "go (vet|fmt)|gofmt|gofumpt|goimports|golangci-lint|staticcheck|golint|revive"),
            classification(INSTALL, Language.GO, "go (mod (download|vendor)|get)"),
            classification(IRRELEVANT, "go mod"),
            classification(BUILD, Language.RUST, "cargo .* --no-run|cargo (build|b|fetch|update)"),
            classification(
                    TEST,
                    Language.RUST,
                    "(cargo|cross) (test|t|nextest|llvm-cov|tarpaulin|insta test|hack" + ANY + "test)"),
            classification(LINT, Language.RUST, "cargo (clippy|fmt|check)|rustfmt"),
            classification(
                    BUILD,
                    Language.JVM,
                    MAVEN + ANY + "-D ?(skipTests|maven\\.test\\.(skip|failure\\.ignore))(=true)?" + "|" + GRADLE + ANY
                            + "(-x|--exclude-task) (test|check)"),
            classification(
                    TEST,
                    Language.JVM,
                    MAVEN + ANY + "(test|package|verify|install|integration-test)"
                            + "|" + GRADLE + ANY + "(\\S*:)?(build|check|test\\w*|\\w+Tests?)"
                            + "|(sbt|mill)" + ANY + "\\S*(?i:test)\\S*|lein" + ANY + "test|clojure \\S*test\\S*|ant"
                            + ANY + "(test|junit)"),
            classification(
                    LINT,
                    Language.JVM,
                    "(" + MAVEN + "|" + GRADLE + "|sbt)" + ANY
                            + "\\S*(spotless|checkstyle|ktlint|detekt|scalafmt|lint|pmd|spotbugs|apiCheck|:check)\\S*"),
            classification(
                    IRRELEVANT,
                    "(" + MAVEN + "|" + GRADLE + ")" + ANY
                            + "\\S*(sonar|javadoc|dokka|jacoco|coveralls|site|kover)\\S*"),
            classification(BUILD, Language.JVM, MAVEN + "|" + GRADLE + "|sbt"),
            classification(TEST, Language.DOTNET, "dotnet (test|run" + ANY + "\\S*Tests?\\b\\S*)"),
            classification(LINT, Language.DOTNET, "dotnet (format|csharpier)"),
            classification(BUILD, Language.DOTNET, "dotnet (restore|build|tool restore)"),
            classification(INSTALL, Language.RUBY, "bundle$|bundle (install|config|update)"),
            classification(LINT, Language.RUBY, "(rake )?(rubocop|standardrb|standard|lint)"),
            classification(
                    TEST,
                    Language.RUBY,
                    "rspec|cucumber|rake$|(rake|rails)" + ANY + "(\\S*:)?(test|spec|ci|default)\\S*"),
            classification(INSTALL, Language.PHP, "composer (install|i|update|require|remove|config)"),
            classification(
                    TEST, Language.PHP, "(simple-)?phpunit|pest|paratest|phpspec|behat|codecept|(php )?artisan test"),
            classification(LINT, Language.PHP, "phpstan|psalm|phpcs|php-cs-fixer|pint"),
            classification(TEST, Language.C, "ctest|meson test|(ninja|cmake)" + ANY + "(test|check)|cmake --workflow"),
            classification(
                    BUILD, Language.C, "cmake|meson|ninja|configure|autoreconf|autogen\\.sh|gcc|g\\+\\+|cc|clang"),
            classification(LINT, Language.C, "clang-format\\S*"),
            classification(TEST, Language.SWIFT, "swift test"),
            classification(BUILD, Language.SWIFT, "swift build"),
            classification(TEST, Language.ELIXIR, "mix (test\\S*|coveralls\\S*)|rebar3" + ANY + "(eunit|ct),?"),
            classification(LINT, Language.ELIXIR, "mix (format|credo)"),
            classification(IRRELEVANT, "(mix|rebar3) (dialyzer|docs|edoc)"),
            classification(BUILD, Language.ELIXIR, "mix (deps\\S*|compile|local\\S*)|rebar3 compile"),
            classification(TEST, Language.DART, "(dart|flutter)( pub)?( run)? test|melos( run)? test\\S*"),
            classification(LINT, Language.DART, "(dart|flutter) (analyze|format)"),
            classification(INSTALL, Language.DART, "(dart|flutter) pub (get|upgrade)"),
            classification(
                    TEST, Language.HASKELL, "(cabal|stack)" + ANY + "((v2-|new-)?test|--test(?!.*--no-run-tests))"),
            classification(TEST, Language.OCAML, "dune" + ANY + "(@?runtest|test)"),
            classification(TEST, Language.ZIG, "zig" + ANY + "test\\S*"),
            classification(TEST, Language.PERL, "prove|dzil test"),
            classification(TEST, Language.LUA, "busted"),
            classification(TEST, Language.JULIA, "julia .*(Pkg\\.test|runtests).*"),
            classification(TEST, Language.R, "R CMD check|Rscript .*(testthat|rcmdcheck|devtools::test).*"),
            classification(TEST, Language.SHELL, "bats|shellspec"),
            classification(LINT, Language.SHELL, "shellcheck|shfmt"),
            classification(TEST, Language.TERRAFORM, "(terraform|tofu) test"),
            classification(TEST, "bazel(isk)?" + ANY + "test"),
            classification(BUILD, "mkdir|cp|mv|rm|ln|chmod|touch|sed|tar|unzip|rimraf|diff|cmp|find"),
            classification(UNKNOWN, Language.JAVASCRIPT, "node|tsx|ts-node|deno|bun|gulp|grunt"),
            classification(UNKNOWN, Language.PYTHON, "python|\\S+\\.py|invoke|inv|poe|hatch|pdm"),
            classification(UNKNOWN, Language.RUBY, "ruby|rake"),
            classification(UNKNOWN, Language.RUST, "cargo (xtask|run|make|.*test\\S*)"),
            classification(IRRELEVANT, "cargo"),
            classification(UNKNOWN, Language.GO, "go|mage"),
            classification(UNKNOWN, Language.PHP, "php"));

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
                .filter(classification ->
                        classification.pattern().matcher(start).lookingAt())
                .findFirst();
    }

    static boolean isKnownTest(CommandActivity activity) {
        return activity.commandLine().endsWith("test)")
                || classify(activity.words())
                        .filter(classification -> classification.kind() == TEST)
                        .isPresent();
    }

    static Kind kindOfName(String name) {
        return NAME_PATTERNS.stream()
                .filter(classification -> classification.pattern().matcher(name).find())
                .map(Classification::kind)
                .findFirst()
                .orElse(UNKNOWN);
    }

    private static Classification classification(Kind kind, String pattern) {
        return new Classification(kind, Optional.empty(), Pattern.compile("(?:" + pattern + ")(?= |$)"));
    }

    private static Classification classification(Kind kind, Language language, String pattern) {
        return new Classification(
                kind, Optional.of(language), classification(kind, pattern).pattern());
    }

    private static Classification name(Kind kind, String pattern) {
        return new Classification(
                kind, Optional.empty(), Pattern.compile("(?i)(?<![a-z])(?:" + pattern + ")(?![a-z])"));
    }
}
