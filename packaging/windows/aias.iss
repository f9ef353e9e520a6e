; Inno Setup's script. build.py gives it Version, and App, the folder to install.

[Setup]
AppId=AIAS
AppName=AIAS
AppVersion={#Version}
DefaultDirName={autopf}\AIAS
DisableProgramGroupPage=yes
; Few clinicians are administrators of their computers.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
UninstallDisplayIcon={app}\aiasw.exe
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#App}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\AIAS"; Filename: "{app}\aiasw.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.aias"; ValueType: string; ValueData: "AIAS.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\AIAS.Project"; ValueType: string; ValueData: "AIAS project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\AIAS.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\aiasw.exe,0"
Root: HKA; Subkey: "Software\Classes\AIAS.Project\shell\open\command"; ValueType: string; ValueData: """{app}\aiasw.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.aiasmodel"; ValueType: string; ValueData: "AIAS.Model"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\AIAS.Model"; ValueType: string; ValueData: "AIAS shape model"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\AIAS.Model\DefaultIcon"; ValueType: string; ValueData: "{app}\aiasw.exe,0"
Root: HKA; Subkey: "Software\Classes\AIAS.Model\shell\open\command"; ValueType: string; ValueData: """{app}\aiasw.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.aiasreading"; ValueType: string; ValueData: "AIAS.Reading"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\AIAS.Reading"; ValueType: string; ValueData: "AIAS blind sample"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\AIAS.Reading\DefaultIcon"; ValueType: string; ValueData: "{app}\aiasw.exe,0"
Root: HKA; Subkey: "Software\Classes\AIAS.Reading\shell\open\command"; ValueType: string; ValueData: """{app}\aiasw.exe"" ""%1"""

[Run]
Filename: "{app}\aiasw.exe"; Description: "Start AIAS"; Flags: nowait postinstall skipifsilent
