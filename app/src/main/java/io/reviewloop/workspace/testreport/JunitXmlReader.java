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
        boolean skipped = false;
        while (xml.next() != END_ELEMENT || !xml.getLocalName().equals("testcase")) {
            if (xml.isStartElement()) {
                skipped |= xml.getLocalName().equals("skipped");
                if (xml.getLocalName().equals("failure") || xml.getLocalName().equals("error")) {
                    String message = attribute(xml, "message");
                    messages.add(message.isBlank() ? xml.getElementText() : message);
                }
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
        }
    }

    private static String attribute(XMLStreamReader xml, String name) {
        return Objects.toString(xml.getAttributeValue(null, name), "");
    }
}
