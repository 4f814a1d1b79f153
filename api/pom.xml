<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pqtrust</groupId>
    <artifactId>pqtrust</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>pqtrust-api</artifactId>
  <description>Protobuf definitions of the services, the Kafka events and the ledger records, and their JSON form</description>

  <properties>
    <java.version>17</java.version>
    <internal>false</internal>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-protobuf</artifactId>
    </dependency>
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-stub</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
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
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
        <version>3.10.3</version>
        <configuration combine.self="override">
          <protocVersion>${protobuf-java.version}</protocVersion>
          <sourceDirectories>
            <sourceDirectory>src/main/proto</sourceDirectory>
          </sourceDirectories>
        </configuration>
        <executions>
          <execution>
            <id>generate</id>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <binaryMavenPlugins>
                <binaryMavenPlugin>
                  <groupId>io.grpc</groupId>
                  <artifactId>protoc-gen-grpc-java</artifactId>
                  <version>${grpc-java.version}</version>
                  <options>@generated=omit</options>
                </binaryMavenPlugin>
              </binaryMavenPlugins>
            </configuration>
          </execution>
          <!-- Apart, since an execution that writes descriptors generates all its sources again in every build. -->
          <execution>
            <id>describe</id>
            <goals>
              <goal>generate</goal>
            </goals>
            <configuration>
              <javaEnabled>false</javaEnabled>
              <registerAsCompilationRoot>false</registerAsCompilationRoot>
              <!-- The comments in these descriptors become the OpenAPI descriptions. -->
              <outputDescriptorFile>${project.build.directory}/descriptors/descriptors.binpb</outputDescriptorFile>
              <outputDescriptorIncludeSourceInfo>true</outputDescriptorIncludeSourceInfo>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Copies the descriptors only if they differ. A newer file in this jar would have every other module compiled again. -->
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <id>descriptors</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>copy-resources</goal>
            </goals>
            <configuration>
              <resources>
                <resource>
                  <directory>${project.build.directory}/descriptors</directory>
                </resource>
              </resources>
              <outputDirectory>${project.build.outputDirectory}/io/pqtrust/api</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
