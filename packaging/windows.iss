; Inno Setup's recipe. build_app.py runs it and passes Version.
[Setup]
AppId=imbexplorer
AppName=imbexplorer
AppVersion={#Version}
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
DefaultDirName={autopf}\imbexplorer
DisableProgramGroupPage=yes
LicenseFile=..\LICENSE
OutputBaseFilename=imbexplorer-{#Version}-setup
OutputDir=..\dist
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
UninstallDisplayIcon={app}\imbexplorer.exe
WizardStyle=modern

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\dist\imbexplorer\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\imbexplorer"; Filename: "{app}\imbexplorer.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.arff\OpenWithProgids"; ValueType: string; ValueName: "imbexplorer.file"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.imbx\OpenWithProgids"; ValueType: string; ValueName: "imbexplorer.file"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.imbm\OpenWithProgids"; ValueType: string; ValueName: "imbexplorer.file"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\imbexplorer.file"; ValueType: string; ValueData: "imbexplorer data, project or model"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\imbexplorer.file\DefaultIcon"; ValueType: string; ValueData: "{app}\imbexplorer.exe,0"
Root: HKA; Subkey: "Software\Classes\imbexplorer.file\shell\open\command"; ValueType: string; ValueData: """{app}\imbexplorer.exe"" ""%1"""

[Run]
Filename: "{app}\imbexplorer.exe"; Description: "Open imbexplorer"; Flags: nowait postinstall skipifsilent
