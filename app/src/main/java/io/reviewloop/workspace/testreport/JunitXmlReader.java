package io.reviewloop.workspace.testreport;

import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import io.reviewloop.platform.TextDecoder;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads JUnit XML. Surefire's rerun and flaky elements are ignored, because the other elements give the final result. */
final class JunitXmlReader {
    private static final Pattern NOT_A_TEST =
            Pattern.compile("^(?:collection failure|test failed$)|Test suite failed to run");

    private static final Pattern JVM_FRAME = Pattern.compile("\\.(?:java|kt):\\d+\\)");
    /** The test's method has returned by then, or is too deep in the stack to be printed. */
    private static final Pattern NO_FRAME_OF_METHOD =
            Pattern.compile("Expected exception|Expected test to throw|StackOverflowError");

    private JunitXmlReader() {}

    static void read(List<String> files, TestRunnerReport report) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        for (String file : files) {
            if (file.contains("<testsuite")) {
                try {
                    String xml = TextDecoder.removeByteOrderMarks(file).strip();
                    readFile(factory.createXMLStreamReader(new StringReader(xml)), report);
                } catch (XMLStreamException e) {
                    // A report that is cut off or malformed may have held more failures.
                    report.stoppedEarly = true;
                }
            }
        }
    }

    private static void readFile(XMLStreamReader xml, TestRunnerReport report) throws XMLStreamException {
        while (xml.hasNext()) {
            if (xml.next() == START_ELEMENT && xml.getLocalName().equals("testcase")) {
                readCase(xml, report);
            }
        }
    }

    private static void readCase(XMLStreamReader xml, TestRunnerReport report) throws XMLStreamException {
        String test = attribute(xml, "name");
        String owner = attribute(xml, "classname");
        String name = owner.isEmpty() || owner.equals(test) ? test : owner + "." + test;
        List<String> messages = new ArrayList<>();
        var trace = new StringBuilder();
        boolean inFailure = false;
        boolean skipped = false;
        while (xml.next() != END_ELEMENT || !xml.getLocalName().equals("testcase")) {
            if (xml.isStartElement()) {
                skipped |= xml.getLocalName().equals("skipped");
                inFailure = xml.getLocalName().equals("failure")
                        || xml.getLocalName().equals("error");
                if (inFailure) {
                    String message = attribute(xml, "message");
                    String text = message.isBlank() ? xml.getElementText() : "";
                    messages.add(message.isBlank() ? text : message);
                    trace.append(text);
                }
            } else if (inFailure && xml.isCharacters()) {
                trace.append(xml.getText());
            }
        }
        if (skipped) {
            report.skipped++;
        } else if (messages.isEmpty()) {
            report.passed.add(name);
        } else if (test.isEmpty()
                || (test.equals(owner) && !test.contains(" "))
                || test.equals("initializationError")
                || NOT_A_TEST.matcher(messages.get(0)).find()
                || NOT_A_TEST.matcher(test).find()) {
            // Runners report a class or file that could not start as a single test case.
            report.errors.add(name);
        } else {
            report.addFailure(name, messages.get(0));
            report.addStackFrames(name, trace.toString().lines().map(TestOutputLines::truncate));
            if (failedOutsideMethod(test, trace.toString())) {
                report.failedInSetUp.add(name);
            }
        }
    }

    /** JUnit reports a failure in a constructor or a fixture as the test's, but its stack trace lacks the test's method. */
    private static boolean failedOutsideMethod(String test, String trace) {
        String method = test.replaceFirst("[(\\[].*", "");
        return method.matches("\\w+")
                && JVM_FRAME.matcher(trace).find()
                && !NO_FRAME_OF_METHOD.matcher(trace).find()
                && !Pattern.compile("[.$]" + method + "[($]").matcher(trace).find();
    }

    private static String attribute(XMLStreamReader xml, String name) {
        return Objects.toString(xml.getAttributeValue(null, name), "");
    }
}
