package io.reviewloop.workspace.suggestion;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.ReviewThread.Lines;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * In the tables, ¶ is a line break, · is a significant space and → is a tab. The commented lines are between « and ».
 */
class SuggestionValidatorTest {
    private static List<String> lines(String text) {
        return text.replace('¶', '\n')
                .replace('·', ' ')
                .replace('→', '\t')
                .lines()
                .toList();
    }

    private static Optional<String> objection(String path, String file, String block) {
        var range = new Lines(
                lines(file.substring(0, file.indexOf('«') + 1)).size(),
                lines(file.substring(0, file.indexOf('»') + 1)).size());
        return SuggestionValidator.problem(
                new Suggestion(path, range, lines(file.replaceAll("[«»]", "")), lines(block)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            a.py     | def f(x):¶«··return x»                | def f(x):¶··return -x       | just above
            a.py     | «a = 1»¶¶b = 2¶c = 3                  | a = 0¶¶b = 2¶c = 3          | just below
            a.py     | total = price * count¶«log()»         | total = price * counts      | next to the commented
            a.js     | if (a) {¶«··b();¶}»¶c();              | ··d();                      | a bracket
            a.js     | if (a) {¶«··b();»¶}                   | ··d();¶}                    | a bracket
            a.js     | «f(a, [b]);»                          | f(a, [c));                  | a bracket
            a.js     | «x = "a";»                            | x = "b;                     | a quote
            a.py     | «x = 'a'»                             | x = 'b                      | a quote
            a.py     | \"""One.¶«Two.\"""»¶x = 1             | Three.                      | a quote
            a.c      | /* One.¶«Two. */»¶x();¶/* Three. */   | Four.                       | a comment marker
            a.c      | /* One.¶«Two.»¶*/                     | Four. */                    | a comment marker
            a.md     | «<!-- a -->»¶Text.                    | <!-- b                      | a comment marker
            a.java   | «// Adds the fare up.»¶add();         | Adds the fares up.          | drops the comment marker
            a.py     | «# One.»                              | # # Two.                    | doubles the comment marker
            a.html   | <ul>¶«<li>a</li>»¶</ul>               | <li>b</li>¶</ul>            | the tag ul
            a.tsx    | «<b onClick={() => f()}>a</b>»        | <b onClick={() => g()}>a    | the tag b
            a.md     | Run:¶«TODO»¶Done.                     | ```sh¶make                  | a code fence
            a.md     | ```sh¶«a¶```»¶Or:¶```sh¶b¶```         | c                           | a code fence
            a.md     | «Run `a`.»                            | Run `b.                     | a backtick
            a.md     | «See [a](b).»                         | See [a](c.                  | a bracket
            a.sh     | if a; then¶«··b¶fi»                   | ··c                         | end of a block
            a.rb     | def a¶«··b»¶end                       | ··c¶end                     | end of a block
            a.md     | - Run:¶«··```sh¶··a¶··```»            | ```sh¶b¶```                 | not indented
            a.py     | if a:¶«····b()»¶c()                   | d()                         | not indented
            Makefile | all:¶«→a»                             | ····b                       | tabs and spaces
            a.py     | «a = 1»                               | -a = 1¶+a = 2               | a diff
            a.md     | «One.»                                | -One.¶+Two.                 | a diff
            a.js     | «a();¶b();¶c();»                      | d();¶// ... existing code   | placeholder
            a.py     | «a()¶b()¶c()»                         | d()¶...                     | placeholder
            a.json   | {¶«"a": 1,»¶"b": 2¶}                  | "a": 3                      | the next line
            a.json   | {¶«"a": 1»¶}                          | "a": 3,                     | the next line
            a.sh     | «a \\»¶··b                            | c                           | the next line
            a.java   | «a();»¶b();                           | c()                         | the next line
            a.py     | «if a:»¶··b()                         | if c                        | the next line
            """)
    void aBlockThatDisagreesWithItsSurroundingsIsRefused(String path, String file, String block, String reason) {
        assertThat(objection(path, file, block)).get().asString().contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            a.js   | if (a) {¶«··b();»¶}               | ··if (c) {¶····b();¶··}
            a.js   | «if (a) {»¶··b();¶}               | if (a && c) {
            a.js   | «f(a;»                            | f(a);
            a.js   | «x = "a";»                        | x = ":-(" + '"'; // it's (odd
            a.js   | «f(a);»                           | f(...a, { ...b });
            a.rs   | «fn f(x: &str) {»¶}               | fn f<'a>(x: &'a str) {
            a.py   | if a:¶··b()¶«··c()»               | c()
            a.py   | «# TODO»¶b()                      | a = f'{x}'
            a.py   | a()¶«b()»¶c()                     | §§
            a.java | «// Dont add.»¶add();             | // Don't add.
            a.java | «List a;»                         | List<String> a;
            a.html | «<p>a</p>»                        | <p>It's<br>b <img src="c"/></p>
            a.md   | Run:¶«TODO»                       | ```sh¶make¶```
            a.md   | «```bash»¶a¶```                   | ```sh
            a.md   | «Steps.»                          | - One¶- Two¶1) Three
            a.yml  | a:¶«- b»                          | - b¶- c
            a.sh   | case $a in¶«··b) c ;;»¶esac       | ··b) c ;;¶··d) e ;;
            a.rb   | def a¶«··b»¶end                   | ··if c¶····b¶··end
            """)
    void anOrdinarySuggestionFits(String path, String file, String block) {
        assertThat(objection(path, file, block)).isEmpty();
    }
}
