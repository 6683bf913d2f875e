package io.reviewloop.workspace.testsource;

import io.reviewloop.workspace.Language;
import java.util.List;
import java.util.regex.Pattern;

/** How the common test frameworks declare tests, skip them and assert. The patterns are for masked source code. */
final class TestSyntax {
    private static final String TITLE = "(\"_*+\"|'_*+'|`_*+`)";

    private static final Pattern TITLED =
            Pattern.compile("(?<![\\w.$])(?:t\\.|Deno\\.)?[xf]?(?:it|test|specify|scenario|testWidgets)"
                    + "(?:\\.(?:only|skip|todo|fixme|concurrent|serial|failing|fails))*+"
                    + "(?:\\.(?:each|for|skipIf|runIf)[(`](?s:.){0,4000}?[)`]\\(|[ \\t]*+\\(?)\\s*+" + TITLE);
    private static final Pattern ANNOTATED = Pattern.compile(
            "(?:@(?:[\\w.]+\\.)?(?:Test|ParameterizedTest|RepeatedTest)|#\\[(?:\\w+::)?(?:test|rstest|test_case)"
                    + "|\\[(?:Fact|Theory|Test|TestCase|TestMethod|DataTestMethod))\\b"
                    + "(?s:.){0,4000}?\\b(?:void|fun|fn|func|function|Task|def)\\s++(\\w++|`_*+`)");
    private static final Pattern PREFIXED = Pattern.compile("\\b(?:def|func|function) ++(test\\w*+)");
    private static final Pattern GO = Pattern.compile("(?m)^func (?:\\([^)\\n]*+\\) )?((?:Test|Fuzz|Example)\\w*+)");
    private static final Pattern MACRO = Pattern.compile(
            "\\b(?:(?:TYPED_)?TEST(?:_[FP])?\\(\\s*+\\w++,|(?:BOOST_AUTO_)?TEST_CASE\\()\\s*+(\\w++|\"_*+\")");

    static final Pattern ASSERTION = Pattern.compile(String.join(
            "|",
            "\\b(?:(?:debug_|prop_|XCT)?[aA]ssert|refute)\\w*+!?(?=\\s*+[(<])",
            "\\b(?:\\w*Assert|assert|require)(?:\\.\\w++){1,2}(?=\\s*+[(<])",
            "(?<![\\w.])(?:assert|refute)\\w*+(?= ++(?!from\\b|as\\b)[^\\s=,}])",
            "(?<![\\w.])(?:[eE]xpect(?:Later|That)?|verify(?:No\\w++)?|fail)(?=\\s*+[({])",
            "\\b(?:pytest\\.(?:raises|warns|fail)|self\\.fail|expectException\\w*+|is_expected|should_panic)\\b",
            "\\bt\\.(?:(?:Error|Fatal|Fail)\\w*+|is|not|ok|true|false|throws\\w*+|\\w*[eE]qual)(?=\\()",
            "\\b(?:EXPECT|ASSERT|REQUIRE|CHECK|BOOST_CHECK|BOOST_REQUIRE)(?:_[A-Z_]++)?(?=\\s*+\\()",
            "(?<=\\.)(?:[sS]hould\\w*+|must_\\w++)|(?<= )should(?:Be|Not|Have|Contain|Throw|Equal)\\w*+(?= [^{=]|<)"));

    /** Focusing on one test skips the others, and an expected failure hides a real one. */
    static final Pattern SKIP = Pattern.compile(String.join(
            "|",
            "@(?:[\\w.]+\\.)?(?:skip(?:If|Unless)?|expectedFailure|Ignore|Disabled\\w*+|Enabled(?:If|On|For)\\w*+)\\b",
            "\\b(?:mark|pytest)\\.(?:skip|skipif|xfail|importorskip)\\b|\\b(?:[sS]kipTest|__test__ = False)\\b",
            "\\b(?:it|test|describe|context|suite|t|this|ctx)(?:\\.concurrent|\\.serial)?"
                    + "\\.(?:skip|skipIf|runIf|only|todo|fixme|failing|fails)\\b",
            "(?<![\\w.])(?:x(?:it|test|describe|context|specify)|f(?:it|describe|context))(?=[ (]\\s*+[\"'`])",
            "\\b(?:skip|only|todo|ignore): *+(?:true|[\"'])(?=[^\\n]*(?:=>|\\bdo\\b|\\bfunction\\b))",
            "\\}, skip: |@Test\\([^)\\n]*(?:enabled *= *false|\\.disabled)",
            "\\bassume(?:True|False|That|NotNull)\\(|\\b(?:[tb]|T\\(\\))\\.Skip(?:f|Now)?\\(",
            "#\\[(?:cfg_attr\\([^\\n]*)?ignore\\b|#\\[cfg\\((?:any\\(\\)|FALSE|false)\\)]",
            "(?:\\[|, )(?:Ignore|Explicit)(?=]|\\(\")|\\[(?:Fact|Theory)\\([^)\\n]*Skip *=|\\bAssert\\.(?:Ignore|Inconclusive)\\b",
            "(?m:^[ \\t]*+(?:skip|pending)(?=[ \\t]*+(?:$|\\(?[\"'])))|@(?:module)?tag :skip",
            "\\b(?:markTest(?:Skipped|Incomplete)|GTEST_SKIP|DISABLED_\\w++|XCTSkip\\w*+)\\b"));

    private TestSyntax() {}

    /** Group 1 of each pattern is the test's name. */
    static List<Pattern> declarations(Language language) {
        return switch (language) {
            case PYTHON -> List.of(PREFIXED);
            case GO -> List.of(GO);
            case RUST, DOTNET -> List.of(ANNOTATED);
            case JVM -> List.of(ANNOTATED, TITLED);
            case RUBY, PHP, SWIFT -> List.of(ANNOTATED, PREFIXED, TITLED);
            case C -> List.of(MACRO);
            default -> List.of(TITLED);
        };
    }
}
