package io.reviewloop.workspace.diffcheck;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.workspace.ChangedFile;
import io.reviewloop.workspace.ChangedFile.Status;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, a change is a path prefixed by + (added), * (added executable), ~ (modified) or - (deleted). */
class ByProductDetectorTest {
    private static final Map<Character, Status> SIGNS =
            Map.of('+', Status.ADDED, '*', Status.ADDED_PROGRAM, '~', Status.MODIFIED, '-', Status.DELETED);

    private static List<String> words(String text) {
        return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
    }

    private static Set<String> leftovers(String tracked, String changes, String comment) {
        List<ChangedFile> changed = words("~src/fare.py " + changes).stream()
                .map(word -> new ChangedFile(word.substring(1), SIGNS.getOrDefault(word.charAt(0), Status.ADDED)))
                .toList();
        return ByProductDetector.findByProducts(
                changed,
                words("src/fare.py package.json " + tracked),
                new ByProductDetector.FixRequest(Set.of("src/fare.py"), comment));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "+src/__pycache__/fare.cpython-311.pyc +.pytest_cache/README.md +ferry.egg-info/PKG-INFO",
                "+node_modules/a/package.json +node_modules/a/dist/index.js +package-lock.json",
                "+env/pyvenv.cfg +env/bin/activate +env/lib/python3.11/site-packages/a.py",
                "+src/Fare.class +fare.o *fare +.DS_Store +src/.DS_Store",
                "+.coverage +coverage/lcov.info +coverage/index.html +coverage.out",
                "+src/fare.py.bak +src/fare.py.orig +src/fare.py.rej +src/fare.py~ +src/.fare.py.swp +src/fare.py-e",
                "+npm-debug.log +nohup.out +fix.patch +scratch.py",
                "+.claude/settings.json +.aider.chat.history.md +FIX_SUMMARY.md +CLAUDE.md +.idea/misc.xml",
                "+target/classes/Fare.class +target/classes/app.properties",
                "+dist/fare.js +dist/fare.d.ts",
                "+vendor/autoload.php +vendor/a/composer.json +composer.lock"
            })
    void byProductsAreLeftOut(String changes) {
        assertThat(leftovers("", changes, "Off by one in fare.py."))
                .containsExactlyInAnyOrderElementsOf(
                        words(changes).stream().map(word -> word.substring(1)).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Tracked                   | Changes                                    | Comment                 | Left out
            yarn.lock                   | ~yarn.lock                                 | Off by one.             | yarn.lock
            yarn.lock                   | -yarn.lock                                 | Off by one.             | yarn.lock
            yarn.lock                   | ~yarn.lock ~package.json                   | Off by one.             | ''
            yarn.lock web/package.json  | ~yarn.lock ~web/package.json               | Off by one.             | ''
            web/yarn.lock               | ~web/yarn.lock ~package.json               | Off by one.             | web/yarn.lock
            yarn.lock                   | +package-lock.json ~package.json           | Off by one.             | package-lock.json
            go.mod                      | +go.sum ~go.mod +Cargo.lock                | Off by one.             | Cargo.lock
            yarn.lock                   | ~yarn.lock                                 | The lock file is stale. | ''
            ''                          | +package-lock.json                         | Add package-lock.json.  | ''
            src/a.pyc                   | ~src/a.pyc                                 | Off by one.             | src/a.pyc
            src/a.pyc                   | -src/a.pyc                                 | Off by one.             | src/a.pyc
            src/a.pyc                   | -src/a.pyc                                 | Remove the .pyc files.  | ''
            __pycache__/a.pyc           | -__pycache__/a.pyc +.gitignore             | Do not commit these.    | ''
            a.py.bak                    | -a.py.bak                                  | Off by one.             | ''
            node_modules/a/i.js         | ~node_modules/a/i.js +node_modules/a/j.js  | Off by one.             | ''
            dist/fare.js                | ~dist/fare.js +dist/fare.js.map            | Off by one.             | ''
            samples/a.log               | +samples/b.log +tests/fixtures/c.log       | Off by one.             | ''
            .claude/settings.json       | +.claude/settings.local.json               | Off by one.             | .claude/settings.local.json
            ''                          | +.vscode/launch.json                       | Add .vscode/launch.json | ''
            ''                          | +src/build/fare.py +src/target/Aim.java    | Off by one.             | ''
            ''                          | +build/release.py +build/__pycache__/r.pyc | Off by one.             | build/__pycache__/r.pyc
            tools/pack.js               | -tools/pack.js +build/pack.js              | Move it.                | ''
            ''                          | +bin/fare +docs/notes.md +src/coverage/a.c | Off by one.             | ''
            ''                          | +tests/test_fare.py +src/log.py +.gitignore | Off by one.            | ''
            """)
    void whatTheFixNeedsIsKept(String tracked, String changes, String comment, String leftOut) {
        assertThat(leftovers(tracked, changes, comment)).containsExactlyInAnyOrderElementsOf(words(leftOut));
    }
}
