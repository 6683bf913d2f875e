package io.reviewloop;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.ui.cli.ProcessContext;
import io.reviewloop.ui.cli.ReviewLoopCommand;
import io.reviewloop.ui.cli.ServiceHttpClients;
import picocli.CommandLine;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        HttpClientFactory.allowProxyCredentials();
        // Otherwise picocli opens every jar, to look for Groovy.
        System.setProperty("picocli.disable.closures", "true");
        prepareFor(arguments.length == 0 ? "" : arguments[0]);
        int status = new ReviewLoopCommand(new ApplicationBackend(), ProcessContext.ofProcess()).execute(arguments);
        ServiceHttpClients.stop();
        // Do not exit on success: after serve, the service's own threads keep the process alive.
        if (status != 0) {
            System.exit(status);
        }
    }

    private static void prepareFor(String command) {
        switch (command) {
            case "serve" -> prepareToCallGitHub();
            case "run", "init", "doctor", "check" -> {
                logToStandardError();
                prepareToCallGitHub();
            }
            case "eval", "backup", "restore" -> logToStandardError();
            case "demo", "completion" -> {}
            default -> {
                // Every other command calls a running service.
                if (command.matches("[a-z]+")) {
                    ServiceHttpClients.prepare();
                }
            }
        }
    }

    /** Only serve has Spring to configure logging. The others would log to standard output, among their results. */
    private static void logToStandardError() {
        System.setProperty("logback.configurationFile", "logback-eval.xml");
    }

    private static void prepareToCallGitHub() {
        HttpClientFactory.poolResponseThreads();
        ChildProcess.startWithoutHelper();
        try {
            HttpClientFactory.ofProcess().proxies();
        } catch (Problem malformed) {
            System.err.println("ReviewLoop did not start. " + malformed.getMessage());
            System.exit(CommandLine.ExitCode.SOFTWARE);
        }
    }
}
