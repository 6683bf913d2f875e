<configuration>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%m%n</pattern>
    </encoder>
  </appender>
  <root level="WARN">
    <appender-ref ref="errors"/>
  </root>
</configuration>
