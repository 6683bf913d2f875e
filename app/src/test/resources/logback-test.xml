<configuration>
  <!-- For what runs before Spring has set logging up: the test database, and the unit tests. -->
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <include resource="org/springframework/boot/logging/logback/console-appender.xml"/>
  <!-- It logs an error wherever there is no Docker, which is a case that the tests provide for. -->
  <logger name="org.testcontainers" level="OFF"/>
  <!-- The tests use none of the DevTools protocol, whose version it warns about. -->
  <logger name="org.openqa.selenium" level="ERROR"/>
  <!-- It remarks on meters from another service in the same process, which only tests have. -->
  <logger name="io.micrometer.core.instrument.composite" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="CONSOLE"/>
  </root>
</configuration>
