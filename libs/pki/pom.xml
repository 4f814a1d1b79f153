<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pqtrust</groupId>
    <artifactId>pqtrust</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>pqtrust-pki</artifactId>
  <description>X.509, path validation, ledger records and envelopes, with no I/O</description>

  <properties>
    <java.version>17</java.version>
    <internal>false</internal>
    <!-- Nearly every other module waits for this one, so its tests may take a second core. -->
    <forkCount>2</forkCount>
    <excludedGroups>openssl,slow</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-crypto</artifactId>
    </dependency>
    <!-- For its cache. gRPC brings it too, so an application gains no library. -->
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
      <version>33.6.0-android</version>
    </dependency>
    <!-- Statistical detectors (ICU, juniversalchardet) misread short UTF-8 text, and so would change names. This one is exact. -->
    <dependency>
      <groupId>org.codehaus.guessencoding</groupId>
      <artifactId>guessencoding</artifactId>
      <version>1.4</version>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>test-fixtures</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Other modules resolve this jar even in a build that skips tests. -->
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds the files that OpenSSL and keytool write. Needs OpenSSL's program, 3.5 or later, in OPENSSL. -->
    <profile>
      <id>openssl</id>
      <properties>
        <excludedGroups>fabric</excludedGroups>
      </properties>
    </profile>
    <profile>
      <id>slow</id>
      <properties>
        <excludedGroups>openssl</excludedGroups>
      </properties>
    </profile>
  </profiles>
</project>
