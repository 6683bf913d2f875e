package io.reviewloop.ui.dashboard;

import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.Extension;
import org.commonmark.ext.autolink.AutolinkExtension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.task.list.items.TaskListItemsExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jsoup.safety.Cleaner;
import org.jsoup.safety.Safelist;

/** Turns untrusted text into sanitized HTML. This is the only HTML that a template may insert unescaped. */
final class CommentHtml {
    /** The longest comment that GitHub allows. */
    private static final int MAX_CHARACTERS = 65_536;

    /** Deeper Markdown is shown as text, because rendering is recursive. */
    private static final int MAX_NESTING = 50;

    private static final List<Extension> EXTENSIONS = List.of(
            TablesExtension.create(),
            StrikethroughExtension.create(),
            AutolinkExtension.create(),
            TaskListItemsExtension.create());
    private static final Parser PARSER = Parser.builder()
            .extensions(EXTENSIONS)
            .maxOpenBlockParsers(MAX_NESTING)
            .maxInlineNesting(MAX_NESTING)
            .build();
    /** In a comment, unlike in a file, GitHub keeps line breaks. */
    private static final HtmlRenderer RENDERER =
            HtmlRenderer.builder().extensions(EXTENSIONS).softbreak("<br>").build();

    private static final Safelist ALLOWED = Safelist.basic()
            .addTags("h1", "h2", "h3", "h4", "h5", "h6", "hr", "del", "ins", "s", "kbd", "div", "details", "summary")
            .addTags("table", "thead", "tbody", "tfoot", "tr", "th", "td")
            .addAttributes("details", "open")
            .addAttributes("ol", "start")
            .addAttributes("code", "class")
            .addAttributes("th", "align", "colspan", "rowspan")
            .addAttributes("td", "align", "colspan", "rowspan")
            .addEnforcedAttribute("a", "rel", "nofollow noreferrer");
    private static final Set<String> IMAGE_AND_CHECKBOX_TAGS = Set.of("img", "picture", "source", "input");
    private static final Pattern TAG = Pattern.compile("<(?=/?([A-Za-z][A-Za-z0-9-]*))");
    private static final Pattern CODE_OR_LINK =
            Pattern.compile("(?<!`)`([^`\n]+)`(?!`)|https?://[\\w./:#?=&%-]*[\\w/]");

    private CommentHtml() {}

    /** Renders Markdown as GitHub renders a comment, but with links in place of images. */
    static String ofMarkdown(String markdown) {
        return render(markdown).html();
    }

    /** Returns the first words that a reader of the comment sees. */
    static String firstLine(String markdown) {
        Element body = render(markdown);
        body.select("br").before("\n").remove();
        return body.wholeText().strip().lines().findFirst().orElse("");
    }

    /** Renders text that is not Markdown, such as a rationale. As in our replies, only code spans and links are markup. */
    static String ofText(String text) {
        Element body = emptyBody();
        Matcher markup = CODE_OR_LINK.matcher(text);
        int end = 0;
        while (markup.find()) {
            body.appendText(text.substring(end, markup.start()));
            if (markup.group(1) != null) {
                body.appendElement("code").text(markup.group(1));
            } else {
                body.appendElement("a")
                        .attr("href", markup.group())
                        .attr("rel", "nofollow noreferrer")
                        .text(markup.group());
            }
            end = markup.end();
        }
        return body.appendText(text.substring(end)).html();
    }

    private static Element emptyBody() {
        return Document.createShell("")
                .outputSettings(new Document.OutputSettings().prettyPrint(false))
                .body();
    }

    private static Element render(String markdown) {
        // The renderer escapes code, so each tag that is left is either its own or the author's.
        String html = TAG.matcher(RENDERER.render(PARSER.parse(TextFormat.truncate(markdown, MAX_CHARACTERS))))
                .replaceAll(tag -> isKnownTag(tag.group(1).toLowerCase(Locale.ROOT)) ? "<" : "&lt;");
        Document dirty = Jsoup.parseBodyFragment(html);
        dirty.select("img").forEach(CommentHtml::replaceImage);
        dirty.select("input[type=checkbox]")
                .forEach(box -> box.replaceWith(new TextNode(box.hasAttr("checked") ? "☑" : "☐")));
        Element body = new Cleaner(ALLOWED)
                .clean(dirty)
                .outputSettings(new Document.OutputSettings().prettyPrint(false))
                .body();
        body.select("pre:has(code.language-suggestion)").forEach(CommentHtml::labelSuggestion);
        body.select("code").removeAttr("class");
        // A comment's headings must not become part of the page's outline.
        body.select("h1, h2, h3, h4, h5, h6").tagName("p").addClass("title");
        // What can scroll needs the focus, so that a keyboard can scroll it.
        body.select("pre, table").attr("tabindex", "0");
        return body;
    }

    /** Any other tag is shown as text, so that {@code List<String>} keeps its type. */
    private static boolean isKnownTag(String name) {
        return ALLOWED.isSafeTag(name) || IMAGE_AND_CHECKBOX_TAGS.contains(name);
    }

    /** Loading an image would tell its host who is reading. */
    private static void replaceImage(Element image) {
        String label = image.attr("alt").isBlank() ? "[image]" : "[%s]".formatted(image.attr("alt"));
        image.replaceWith(
                image.closest("a") == null
                        ? new Element("a").attr("href", image.attr("src")).text(label)
                        : new TextNode(label));
    }

    private static void labelSuggestion(Element block) {
        String caption = block.text().isEmpty() ? "Suggested change: delete these lines" : "Suggested change";
        block.wrap("<figure class=suggestion></figure>").before(new Element("figcaption").text(caption));
    }
}
