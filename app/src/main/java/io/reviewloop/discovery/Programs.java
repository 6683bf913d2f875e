package io.reviewloop.discovery;

import static io.reviewloop.discovery.Activity.Kind.BROWSER;
import static io.reviewloop.discovery.Activity.Kind.BUILD;
import static io.reviewloop.discovery.Activity.Kind.CHANGES_MACHINE;
import static io.reviewloop.discovery.Activity.Kind.GLOBAL_INSTALL;
import static io.reviewloop.discovery.Activity.Kind.INSTALL;
import static io.reviewloop.discovery.Activity.Kind.LINT;
import static io.reviewloop.discovery.Activity.Kind.NEEDLESS;
import static io.reviewloop.discovery.Activity.Kind.NOTHING;
import static io.reviewloop.discovery.Activity.Kind.PUBLISH;
import static io.reviewloop.discovery.Activity.Kind.SERVICE;
import static io.reviewloop.discovery.Activity.Kind.TEST;
import static io.reviewloop.discovery.Activity.Kind.UNKNOWN;

import io.reviewloop.discovery.Activity.Kind;
import io.reviewloop.model.Language;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says what well-known programs do. A program that is not listed is judged by its name, and may still be run. */
final class Programs {
    /** The pattern matches the first words of a call. */
    record Rule(Kind kind, Optional<Language> language, Pattern pattern) {}

    /** Any arguments before the next word. */
    private static final String ANY = "(?: .*)? ";

    private static final String GLOBAL = "(-[a-z]?g[a-z]?|--global|--location=global)";

    private static final String MAVEN = "mvn[wd]?";
    private static final String GRADLE = "gradlew?";

    /** The first rule that matches holds. */
    private static final List<Rule> RULES = List.of(
            rule(
                    NOTHING,
                    "echo|printf|ls|cat|pwd|env|printenv|set|export|unset|cd|pushd|popd|true|:|exit|return|\\[+"
                            + "|test|which|command|type|uname|date|df|du|free|nproc|lscpu|whoami|id|tree|head|tail|grep|sort|wc"
                            + "|sleep|shift|local|trap|ulimit|tee|read|declare|readonly|shopt|false|awk|cut|tr|jq|uniq"),
            rule(
                    NEEDLESS,
                    "\\S+(?: \\S+)? (--version|-version|--help|--info)$|\\S+ (-v|-V|version|env|info)$"
                            + "|go env(?! -w)|(pip|npm|pnpm|yarn|uv pip|uv|poetry|composer|conda|cargo) (list|ls|freeze|show|tree"
                            + "|audit|outdated|why|cache|store|doc|bench|deny|udeps|semver-checks|miri|fuzz|package|pack)"
                            + "|git (diff|status|log|show|describe|fetch|config|submodule|lfs|rev-parse|add|commit|checkout)"
                            + "|codecov|coveralls|php-coveralls|goveralls|\\S*sonar-scanner|lcov|genhtml|gcovr?|grcov|s?ccache"
                            + "|coverage (report|xml|html|json|lcov|combine)|(nyc|c8) (report|check-coverage)|go tool cover"
                            + "|cargo llvm-cov report|reportgenerator|sphinx-build|mkdocs|typedoc|doxygen|govulncheck|pip-audit"
                            + "|commitlint|twine check|dotnet pack|flutter doctor|python -c .*(print|version).*|vitest bench|codspeed|size-limit|ctest --build-and-test|nx-cloud|envinfo|go test .*-(fuzz|bench)[= ]\\S+"
                            // These choose their work from the history, which a build does not have.
                            + "|nx affected\\S*|.* --(affected|since|changed|changedSince|onlyChanged)(=\\S+)?|.*\\[(origin|HEAD)\\S*"
                            + "|.*(codecov\\.io|coveralls\\.io|codacy\\.com)\\S*"),
            rule(
                    PUBLISH,
                    "(npm|pnpm|yarn|yarn npm|bun|cargo|poetry|uv|hatch|pdm|flit|lerna|changeset|deno|jsr|vsce"
                            + "|dart pub|flutter pub) publish(?!.*--dry-run)|twine upload|(gem|git|docker|nuget|dotnet nuget) push"
                            + "|semantic-release|release-it|np|goreleaser release|gh (release|pr|issue)|gh-pages|vercel|netlify"
                            + "|wrangler (deploy|publish)|firebase deploy|flyctl|aws|gcloud|gsutil|az|kubectl|scp|ssh"
                            + "|helm (install|upgrade|push)|terraform apply|mix hex\\.publish"
                            + "|" + MAVEN + ANY + "(deploy|release:\\w+)"
                            + "|(" + GRADLE + "|sbt)" + ANY + "\\S*(publish(?!\\w*Local)|ci-release)\\w*"),
            rule(
                    SERVICE,
                    "docker|docker-compose|podman|minikube|kind|redis-server|mysql|psql|pg_ctl|createdb|mongod"
                            + "|(sudo )?(systemctl|service)|nodemon|.* --watch(All)?(?![= ]false)"),
            rule(
                    CHANGES_MACHINE,
                    "sudo|apt|apt-get|add-apt-repository|dpkg|apk|yum|dnf|pacman|zypper|brew|choco|snap"
                            + "|rustup(?! run)|corepack (enable|prepare|install|use)|nvm|sdk|pyenv|asdf|sysctl|xcode-select|conda|mamba"
                            + "|gem (update|install bundler)|uv python|(playwright|cypress) install\\S*|composer (self-update|global)"
                            + "|(cp|mv|ln|tar|mkdir|install|rm|chmod|unzip) (.*[ =])?/(usr|opt|etc)\\S*$|cmake --install|(ninja|meson)( -C \\S+)? install|dotnet tool install .*(-g|--global)"
                            + "|(npm|pnpm) (i|install|add)(?=.* " + GLOBAL + ")" + ANY + "(npm|corepack)(@\\S+)?"),
            rule(
                    GLOBAL_INSTALL,
                    "(npm|pnpm) (i|install|add)" + ANY + GLOBAL + "|npm " + GLOBAL + "|yarn global add"
                            + "|go install" + ANY
                            + "\\w+\\.\\S+|cargo install|pipx install|uv tool install|gem install"),
            rule(
                    BROWSER,
                    "playwright|cypress|wdio|nightwatch|testcafe|karma|dart test .*(-p|--platform)[ =](chrome|firefox)"),
            rule(
                    INSTALL,
                    Language.JAVASCRIPT,
                    "(npm|pnpm|yarn|bun|deno) (ci|install|i|add|clean-install)|yarn( -\\S+)*+$|nci|ni"),
            rule(
                    TEST,
                    Language.JAVASCRIPT,
                    "jest|vitest|_?mocha|ava|tape?|uvu|jasmine|qunit|borp|lab|bun test|deno test" + "|(node|tsx)" + ANY
                            + "--test|(ng|react-scripts|craco|ember|vp|rstest|hardhat) test"),
            rule(
                    LINT,
                    Language.JAVASCRIPT,
                    "eslint|prettier|biome|oxlint|oxfmt|xo|standard|stylelint|tslint|dprint|tsd"
                            + "|vue-tsc|svelte-check|flow|tsc" + ANY + "--noEmit|deno (lint|fmt|check)|(ng|next) lint"),
            rule(
                    BUILD,
                    Language.JAVASCRIPT,
                    "tsc|tsup|tsdown|rollup|webpack|esbuild|babel|unbuild|(vite|next|ng) build"),
            rule(
                    INSTALL,
                    Language.PYTHON,
                    "pip (install|uninstall)|uv (sync|pip|venv|lock)|venv|virtualenv"
                            + "|(poetry|pdm|pipenv|flit) (install|sync|config)|maturin develop|tox" + ANY + "--notest"),
            rule(
                    LINT,
                    Language.PYTHON,
                    "ruff|black|isort|flake8|pylint|mypy|pyright|pyflakes|pycodestyle|ty check" + "|hatch fmt|(tox|nox)"
                            + ANY + "(-[efms]|--sessions?)[ =]?\\S*(lint|style|typ|mypy|flake|format|ruff|pep8)\\S*"),
            rule(
                    NEEDLESS,
                    "(tox|nox)" + ANY + "(-[efms]|--sessions?)[ =]?+(?!\\S*(py|test|unit|cov|ci|[\\d$]))\\S+"
                            + "|pre-commit|prek"),
            rule(
                    TEST,
                    Language.PYTHON,
                    "pytest|py\\.test|unittest|nose2|nosetests|tox|nox|trial|stestr|hatch test"
                            + "|(python )?\\S*(manage\\.py|setup\\.py|django|django-admin) test"),
            rule(BUILD, Language.GO, "go test" + ANY + "(-c|-run[= ]\\^?\\$)|go (build|generate|install)"),
            rule(TEST, Language.GO, "(go|richgo) test|gotestsum|gotest|ginkgo"),
            rule(LINT, Language.GO, "go (vet|fmt)|gofmt|gofumpt|goimports|golangci-lint|staticcheck|golint|revive"),
            rule(INSTALL, Language.GO, "go (mod (download|vendor)|get)"),
            rule(NEEDLESS, "go mod"),
            rule(BUILD, Language.RUST, "cargo .* --no-run|cargo (build|b|fetch|update)"),
            rule(
                    TEST,
                    Language.RUST,
                    "(cargo|cross) (test|t|nextest|llvm-cov|tarpaulin|insta test|hack" + ANY + "test)"),
            rule(LINT, Language.RUST, "cargo (clippy|fmt|check)|rustfmt"),
            rule(
                    BUILD,
                    Language.JVM,
                    MAVEN + ANY + "-D ?(skipTests|maven\\.test\\.(skip|failure\\.ignore))(=true)?" + "|" + GRADLE + ANY
                            + "(-x|--exclude-task) (test|check)"),
            rule(
                    TEST,
                    Language.JVM,
                    MAVEN + ANY + "(test|package|verify|install|integration-test)"
                            + "|" + GRADLE + ANY + "(\\S*:)?(build|check|test\\w*|\\w+Tests?)"
                            + "|(sbt|mill)" + ANY + "\\S*(?i:test)\\S*|lein" + ANY + "test|clojure \\S*test\\S*|ant"
                            + ANY + "(test|junit)"),
            rule(
                    LINT,
                    Language.JVM,
                    "(" + MAVEN + "|" + GRADLE + "|sbt)" + ANY
                            + "\\S*(spotless|checkstyle|ktlint|detekt|scalafmt|lint|pmd|spotbugs|apiCheck|:check)\\S*"),
            rule(
                    NEEDLESS,
                    "(" + MAVEN + "|" + GRADLE + ")" + ANY
                            + "\\S*(sonar|javadoc|dokka|jacoco|coveralls|site|kover)\\S*"),
            rule(BUILD, Language.JVM, MAVEN + "|" + GRADLE + "|sbt"),
            rule(TEST, Language.DOTNET, "dotnet (test|run" + ANY + "\\S*Tests?\\b\\S*)"),
            rule(LINT, Language.DOTNET, "dotnet (format|csharpier)"),
            rule(BUILD, Language.DOTNET, "dotnet (restore|build|tool restore)"),
            rule(INSTALL, Language.RUBY, "bundle$|bundle (install|config|update)"),
            rule(LINT, Language.RUBY, "(rake )?(rubocop|standardrb|standard|lint)"),
            rule(TEST, Language.RUBY, "rspec|cucumber|rake$|(rake|rails)" + ANY + "(\\S*:)?(test|spec|ci|default)\\S*"),
            rule(INSTALL, Language.PHP, "composer (install|i|update|require|remove|config)"),
            rule(TEST, Language.PHP, "(simple-)?phpunit|pest|paratest|phpspec|behat|codecept|(php )?artisan test"),
            rule(LINT, Language.PHP, "phpstan|psalm|phpcs|php-cs-fixer|pint"),
            rule(TEST, Language.C, "ctest|meson test|(ninja|cmake)" + ANY + "(test|check)|cmake --workflow"),
            rule(BUILD, Language.C, "cmake|meson|ninja|configure|autoreconf|autogen\\.sh|gcc|g\\+\\+|cc|clang"),
            rule(LINT, Language.C, "clang-format\\S*"),
            rule(TEST, Language.SWIFT, "swift test"),
            rule(BUILD, Language.SWIFT, "swift build"),
            rule(TEST, Language.ELIXIR, "mix (test\\S*|coveralls\\S*)|rebar3" + ANY + "(eunit|ct),?"),
            rule(LINT, Language.ELIXIR, "mix (format|credo)"),
            rule(NEEDLESS, "(mix|rebar3) (dialyzer|docs|edoc)"),
            rule(BUILD, Language.ELIXIR, "mix (deps\\S*|compile|local\\S*)|rebar3 compile"),
            rule(TEST, Language.DART, "(dart|flutter)( pub)?( run)? test|melos( run)? test\\S*"),
            rule(LINT, Language.DART, "(dart|flutter) (analyze|format)"),
            rule(INSTALL, Language.DART, "(dart|flutter) pub (get|upgrade)"),
            rule(TEST, Language.HASKELL, "(cabal|stack)" + ANY + "((v2-|new-)?test|--test(?!.*--no-run-tests))"),
            rule(TEST, Language.OCAML, "dune" + ANY + "(@?runtest|test)"),
            rule(TEST, Language.ZIG, "zig" + ANY + "test\\S*"),
            rule(TEST, Language.PERL, "prove|dzil test"),
            rule(TEST, Language.LUA, "busted"),
            rule(TEST, Language.JULIA, "julia .*(Pkg\\.test|runtests).*"),
            rule(TEST, Language.R, "R CMD check|Rscript .*(testthat|rcmdcheck|devtools::test).*"),
            rule(TEST, Language.SHELL, "bats|shellspec"),
            rule(LINT, Language.SHELL, "shellcheck|shfmt"),
            rule(TEST, Language.TERRAFORM, "(terraform|tofu) test"),
            rule(TEST, "bazel(isk)?" + ANY + "test"),
            rule(BUILD, "mkdir|cp|mv|rm|ln|chmod|touch|sed|tar|unzip|rimraf|diff|cmp|find"),
            rule(UNKNOWN, Language.JAVASCRIPT, "node|tsx|ts-node|deno|bun|gulp|grunt"),
            rule(UNKNOWN, Language.PYTHON, "python|\\S+\\.py|invoke|inv|poe|hatch|pdm"),
            rule(UNKNOWN, Language.RUBY, "ruby|rake"),
            rule(UNKNOWN, Language.RUST, "cargo (xtask|run|make|.*test\\S*)"),
            rule(NEEDLESS, "cargo"),
            rule(UNKNOWN, Language.GO, "go|mage"),
            rule(UNKNOWN, Language.PHP, "php"));

    /** Names that say what a script, target or step is for. The first that matches holds. */
    private static final List<Rule> NAMES = List.of(
            name(PUBLISH, "deploy|publish|release"),
            name(
                    NEEDLESS,
                    "bench(marks?)?|docs?|upload|report|codecov|coveralls|fuzz|perf|smoke|watch|size|audit|storybook"),
            name(BROWSER, "e2e|browsers?|playwright|cypress"),
            name(INSTALL, "install|setup|set up|deps|dependencies|bootstrap|prepare|download"),
            name(LINT, "lint\\w*|format\\w*|fmt|style|type-?checks?|types|typing|vet|clippy|phpstan"),
            name(BUILD, "^build(?=:)|generate|gen|update|create|clean|merge|copy"),
            name(TEST, "(run|unit|self)?(tests?|specs?)(suite)?|testing|unit"),
            name(BUILD, "build|compile"));

    private Programs() {}

    static Optional<Rule> ruleFor(List<String> words) {
        String line = String.join(" ", words);
        String start = line.substring(0, Math.min(line.length(), 600));
        return RULES.stream()
                .filter(rule -> rule.pattern().matcher(start).lookingAt())
                .findFirst();
    }

    static boolean isKnownTest(Activity activity) {
        return activity.line().endsWith("test)")
                || ruleFor(activity.words()).filter(rule -> rule.kind() == TEST).isPresent();
    }

    static Kind kindOfName(String name) {
        return NAMES.stream()
                .filter(rule -> rule.pattern().matcher(name).find())
                .map(Rule::kind)
                .findFirst()
                .orElse(UNKNOWN);
    }

    private static Rule rule(Kind kind, String pattern) {
        return new Rule(kind, Optional.empty(), Pattern.compile("(?:" + pattern + ")(?= |$)"));
    }

    private static Rule rule(Kind kind, Language language, String pattern) {
        return new Rule(kind, Optional.of(language), rule(kind, pattern).pattern());
    }

    private static Rule name(Kind kind, String pattern) {
        return new Rule(kind, Optional.empty(), Pattern.compile("(?i)(?<![a-z])(?:" + pattern + ")(?![a-z])"));
    }
}
